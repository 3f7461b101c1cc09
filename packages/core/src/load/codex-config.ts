import { accessSync, constants } from 'node:fs';
import { join, resolve } from 'node:path';
import { TomlError } from 'smol-toml';
import { codexAdapter } from '../agents/adapters/codex.ts';
import { parseSkillEntries } from '../agents/codex-config.ts';
import { getAgentSettingsDirectory } from '../agents/directories.ts';
import { getField, getStringField } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { createWarning } from '../base/diagnostic.ts';
import { getErrorMessage, ignoreErrors } from '../base/errors.ts';
import { readText, resolveRealPath } from '../base/files/disk.ts';
import { createGlobalLayer } from '../model/layer.ts';
import type { CodexConfig } from '../model/snapshot/agent-settings.ts';

/** If the file cannot be read, the result has a `diagnostic` and no rules. */
export function readCodexConfig(context: Context): CodexConfig {
  const directory = getAgentSettingsDirectory(codexAdapter, createGlobalLayer(context), context);
  const file = join(directory, 'config.toml');
  try {
    const text = readText(file) ?? '';
    const rules = (text === '' ? [] : parseSkillEntries(text)).map((entry) => {
      const rawPath = getStringField(entry, 'path')?.replace(/^~(?=[/\\])/, () => context.home);
      const path = rawPath && resolve(directory, rawPath);
      const enabled = getField(entry, 'enabled') !== false;
      return {
        name: getStringField(entry, 'name')?.trim(),
        path,
        // An entry with an inaccessible directory must not invalidate the other entries.
        realPath: path && (ignoreErrors(() => resolveRealPath(path)) ?? path),
        enabled,
      };
    });
    return { file, text, rules, isWritable: rules.length > 0 && canWrite(file) };
  } catch (error) {
    // The parser's message quotes the lines around the error, which may contain a token.
    const [cause, line] =
      error instanceof TomlError ? ['It is not valid TOML', error.line] : [getErrorMessage(error)];
    const message = `${cause}, so the skills that are disabled in Codex are unknown.`;
    return {
      file,
      text: '',
      rules: [],
      diagnostic: createWarning('unreadable-settings', message, file, line),
    };
  }
}

function canWrite(file: string): boolean {
  try {
    accessSync(file, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
