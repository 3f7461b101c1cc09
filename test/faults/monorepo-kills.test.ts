import { expect, test } from 'vitest';
import { createMonorepo } from '../support/monorepo.ts';
import { isLongRun, killAtStep, readLoadedSkills } from './harness.ts';

/** The steps of the commit: each journal, the record that all are written, and each layer's renames. */
const KILL_POINTS = [
  ['^rename .*journal\\.json$', 3],
  ['^rename .*skillyard\\.lock$', 2],
  ['^rename .*current$', 1],
  ['^rename .*current$', 3],
  ...(isLongRun ? Array.from({ length: 16 }, (_, index) => ['^rename ', index + 1]) : []),
];

test.each(KILL_POINTS)(
  'an update at the root, killed at %s number %i, is applied to all packages or to none',
  async (match, stepNumber) => {
    const { project, web, api, release } = await createMonorepo();
    const readVersions = (directory) =>
      Object.values(readLoadedSkills(directory)).map(
        (files) => /1\.\d\.0/.exec(files['SKILL.md'])[0],
      );
    const readAllVersions = () => [
      ...readVersions(project.path('.claude/skills')),
      ...[web, api].flatMap((directory) => readVersions(directory.path('.gemini/skills'))),
    ];
    release('1.1.0');
    await killAtStep(project, match, ['update'], stepNumber);
    const versionsAfterKill = readAllVersions();
    expect(versionsAfterKill).toHaveLength(5);

    // A command in one package also recovers the other packages.
    await api.ok('install');
    const [version, ...otherVersions] = new Set(readAllVersions());
    expect(otherVersions).toEqual([]);
    if (versionsAfterKill.includes('1.1.0')) expect(version).toBe('1.1.0');
    for (const directory of [project, web, api])
      expect(directory.read('skillyard.lock')).toContain(`"version": "${version}"`);
    expect((await project.json('check')).diagnostics).toEqual([]);
    expect(await project.json('install')).toMatchObject({ changed: false });
  },
);
