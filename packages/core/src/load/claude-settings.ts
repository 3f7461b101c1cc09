import { join } from 'node:path';
import { claudeAdapter } from '../agents/adapters/claude.ts';
import { getAgentSettingsDirectory } from '../agents/directories.ts';
import { getField } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { createWarning } from '../base/diagnostic.ts';
import { getErrorMessage } from '../base/errors.ts';
import { readText } from '../base/files/disk.ts';
import { isGlobal, type Layer } from '../model/layer.ts';
import type { SkillOverrides } from '../model/snapshot/agent-settings.ts';

/** The result is ordered highest priority first. */
export function readSkillOverrides(context: Context, layer: Layer): SkillOverrides[] {
  return [...(isGlobal(layer) ? [] : ['settings.local.json']), 'settings.json'].map((name) =>
    readOverrides(join(getAgentSettingsDirectory(claudeAdapter, layer, context), name)),
  );
}

function readOverrides(file: string): SkillOverrides {
  try {
    return {
      file,
      overrides: getField(JSON.parse(readText(file)?.trim() || '{}'), 'skillOverrides'),
    };
  } catch (error) {
    // The parser's message quotes the text, which may contain a token.
    const cause = error instanceof SyntaxError ? 'It is not valid JSON' : getErrorMessage(error);
    const message = `${cause}, so the skills that it disables in Claude Code are unknown.`;
    return { file, diagnostic: createWarning('unreadable-settings', message, file) };
  }
}
