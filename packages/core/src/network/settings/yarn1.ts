import { join } from 'node:path';
import { readSettingsText } from '../npmrc.ts';
import { createSyntaxError } from './sections.ts';
import {
  createSettings,
  type Setting,
  type SettingSourceKind,
  type SettingsLookup,
} from './setting.ts';

const REGISTRY_LINE = /^\W*(?:[\w.~-]+:)?registry(?![\w-])/i;
const REGISTRY_MAPPING =
  /^["']?(?:--)?((?:@[\w.~-]+:)?)registry["']?(?:\s*[:=]\s*|\s+)["']?([^\s"']*)["']?\s*(?:#.*)?$/i;

/** Yarn 1 reads only registries from `.yarnrc`. Its credentials are in `.npmrc`. */
export function readYarn1Settings({
  context: { env, home },
  directories,
}: SettingsLookup): Setting[] {
  const envOrigin = { kind: 'yarn1 environment', file: 'YARN_REGISTRY' } as const;
  return [
    ...createSettings(envOrigin, { registry: env.YARN_REGISTRY }),
    ...directories.ancestors.flatMap((directory) =>
      readYarnrc('project .yarnrc', join(directory, '.yarnrc')),
    ),
    ...readYarnrc('user .yarnrc', join(home, '.yarnrc')),
  ];
}

/**
 * Reads only the registry lines. Yarn's maintained parser is for lockfiles, and rejects lines that
 * are common here, such as an unquoted path.
 */
function readYarnrc(kind: SettingSourceKind, file: string): Setting[] {
  const lines = (readSettingsText(file) ?? '').split('\n').map((line) => line.trim());
  const mappings = lines.flatMap((line, index) => {
    if (line.startsWith('#') || !REGISTRY_LINE.test(line)) return [];
    const [, scope, url] = REGISTRY_MAPPING.exec(line) ?? [];
    if (url === undefined) throw createSyntaxError(file, 'for Yarn 1', index + 1, line);
    return [[`${scope}registry`, url]];
  });
  return createSettings({ kind, file }, Object.fromEntries(mappings));
}
