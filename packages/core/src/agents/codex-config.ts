import { parse, stringify } from 'smol-toml';
import { getField } from '../base/collections.ts';
import type { CodexConfig } from '../model/snapshot/agent-settings.ts';

export function parseSkillEntries(text: string): unknown[] {
  const config = parse(text.trimStart(), { integersAsBigInt: 'asNeeded' });
  return [getField(config.skills, 'config') ?? []].flat();
}

/**
 * Returns the text to append to the file to disable `paths`. Undefined if the file is not writable,
 * or has its entries in an inline array, which TOML does not allow to be extended.
 */
export function renderDisableEntries({ text, isWritable }: CodexConfig, paths: readonly string[]) {
  if (!isWritable) return undefined;
  const entries = stringify({
    skills: { config: paths.map((path) => ({ path, enabled: false })) },
  });
  const lines = `${text.endsWith('\n') ? '' : '\n'}\n${entries.trim()}\n`;
  const addition = text.includes('\r\n') ? lines.replaceAll('\n', '\r\n') : lines;
  try {
    parseSkillEntries(text + addition);
    return addition;
  } catch {
    return undefined;
  }
}
