import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createContext } from '../packages/core/src/base/context.ts';
import { installExtensions } from '../packages/core/src/commands/install.ts';
import { buildNpmTarball, buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createResolutionsArbitrary } from './support/resolution-arbitraries.ts';
import { createTempDirectory, writeFiles } from './support/sandbox.ts';

const name = fc.constantFrom('a', 'b', 'c');
const origin = fc.constantFrom('x', 'y');
const body = fc.constantFrom('one', 'two');
const root = fc.constantFrom(
  'project/.agents/skills',
  'project/.claude/skills',
  'project/.proxyai/skills/deep',
  'home/.claude/skills',
);
const layoutArbitrary = fc.record({
  extensions: fc.dictionary(origin, fc.dictionary(name, body, { minKeys: 1 })),
  unmanagedSkills: fc.array(fc.tuple(root, name, name, body), { maxLength: 4 }),
  resolutions: createResolutionsArbitrary(name, origin),
});

function writeLayout(base, { extensions, unmanagedSkills, resolutions }) {
  const specs = Object.keys(extensions).map((extensionName) => [
    extensionName,
    `file:${extensionName}.tgz`,
  ]);
  writeFiles(base, {
    'project/skillyard.json': JSON.stringify({
      extensions: Object.fromEntries(specs),
      resolutions,
    }),
    ...Object.fromEntries(
      Object.entries(extensions).map(([extensionName, skills]) => [
        `project/${extensionName}.tgz`,
        buildNpmTarball({ name: extensionName, version: '1.0.0' }, buildSkillFiles(skills)),
      ]),
    ),
    ...Object.fromEntries(
      unmanagedSkills.map(([skillsRoot, directory, skillName, text]) => [
        `${skillsRoot}/${directory}/SKILL.md`,
        buildSkillMarkdown(skillName, text),
      ]),
    ),
  });
}

/** Lists every file and symlink under `directory` with its ctime. */
function listChangeTimes(directory) {
  return readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const path = join(directory, entry.name);
    return entry.isDirectory()
      ? listChangeTimes(path)
      : `${path} ${lstatSync(path, { bigint: true }).ctimeNs}`;
  });
}

test('a second install changes nothing, for any skills and resolutions', async () => {
  await fc.assert(
    fc.property(layoutArbitrary, async (layout) => {
      const base = createTempDirectory();
      writeLayout(base, layout);
      const context = createContext({
        cwd: join(base, 'project'),
        home: join(base, 'home'),
        env: {},
      });
      await installExtensions(context);
      const initialChangeTimes = listChangeTimes(base);
      expect((await installExtensions(context)).changed).toBe(false);
      expect(listChangeTimes(base)).toEqual(initialChangeTimes);
    }),
    { seed: 20270103, numRuns: 60 },
  );
});
