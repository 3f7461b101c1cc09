import { isRecord } from '../../base/collections.ts';
import { type Capabilities, normalizeCapabilities } from '../../model/capabilities.ts';
import type { SkillFiles } from '../handler.ts';
import { splitAllowedTools } from './allowed-tools.ts';
import { findDownloads } from './downloads.ts';
import { findServersInFile, findServersInHeader } from './mcp-servers.ts';
import type { SkillDocument } from './parse.ts';
import { createReferencedScriptMatcher } from './referenced-scripts.ts';
import { isRunnableFile } from './runnable.ts';

/**
 * Returns a skill's capabilities from `files`, whose paths are relative to its directory. Without
 * `skill`, `files` belong to no skill.
 */
export function findCapabilities(
  files: SkillFiles,
  skill?: SkillDocument,
): Capabilities | undefined {
  const scannedFiles = files.map(([path, file]) => ({
    path,
    file,
    servers: findServersInFile(path, file),
  }));
  const automaticCapabilities = {
    hooks: describeHooks(skill?.frontmatter.hooks),
    servers: [
      ...findServersInHeader(skill?.frontmatter ?? {}),
      ...scannedFiles.flatMap(({ servers }) => servers ?? []),
    ],
    commands: findInlineCommands(skill?.body ?? ''),
  };
  const isReferencedScript = createReferencedScriptMatcher(
    Object.values(automaticCapabilities).flat(),
    skill?.body ?? '',
  );
  return normalizeCapabilities({
    ...automaticCapabilities,
    downloads: scannedFiles.flatMap(({ path, file }) => findDownloads(path, file)),
    tools: skill && splitAllowedTools(skill.frontmatter['allowed-tools']),
    // An agent may parse a server list that Skillyard cannot, so such a file counts as a script.
    scripts: scannedFiles.flatMap(({ path, file, servers }) =>
      !servers || isReferencedScript(path) || isRunnableFile(path, file) ? path : [],
    ),
  });
}

const COMMAND_BLOCK = /```!(.*?)```/gs;
const INLINE_COMMAND = /(?<!\S)!`([^`]+)`/g;
const CODE_SPAN = /([!`]?)`([^`\n]+)`/g;

/**
 * Returns the commands that Claude Code runs when it loads a skill: ```! blocks, and !`command`
 * after whitespace or at the start of a line. Later releases first mask other code spans, and
 * earlier ones do not. Each method can find a command that the other misses, so both are used.
 */
export function findInlineCommands(body: string): string[] {
  if (!body.includes('!`') && !body.includes('```!')) return [];
  const maskedBody = body.replace(CODE_SPAN, (span, prefix: string, code: string) =>
    prefix ? span : `\`${' '.repeat(code.length)}\``,
  );
  return [
    ...body.matchAll(COMMAND_BLOCK),
    ...body.matchAll(INLINE_COMMAND),
    ...maskedBody.matchAll(INLINE_COMMAND),
  ].flatMap(([, command = '']) => command.trim() || []);
}

export function describeHooks(hooks: unknown): string[] {
  if (!hooks) return [];
  if (!isRecord(hooks)) return [collectStrings(hooks).join(' ')];
  return Object.entries(hooks).map(
    ([event, value]) => `${event}: ${collectStrings(value).join(' ')}`,
  );
}

function collectStrings(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(collectStrings);
  if (!isRecord(value)) return [String(value ?? '')];
  return Object.entries(value).flatMap(([key, nestedValue]) =>
    key === 'type' ? [] : collectStrings(nestedValue),
  );
}
