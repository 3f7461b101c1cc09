import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { normalizeName } from '../packages/core/src/model/skill-name.ts';
import { createSandbox } from './support/sandbox.ts';

// SKILLYARD_COLLECTIONS is a directory of git clones, each a collection of skills.
// SKILLYARD_TEST_SKILLS_CLI is the path of bin/cli.mjs in an installed copy of the npm package
// `skills`.
const { SKILLYARD_COLLECTIONS: clonesDirectory, SKILLYARD_TEST_SKILLS_CLI: skillsCliPath } =
  process.env;

/** Returns the names that `skills add --list` prints. The command runs without network access. */
function listSkillsCliNames(clone, { root, env, read }) {
  const args = ['-rn', process.execPath, resolve(skillsCliPath), 'add', clone, '--list'];
  // Writes to a file, because the CLI exits before a long list is flushed to a pipe.
  const outputDescriptor = openSync(join(root, 'listed.txt'), 'w');
  const options = {
    cwd: root,
    env: { ...env, DO_NOT_TRACK: '1' },
    stdio: ['ignore', outputDescriptor, 'pipe'],
  };
  execFileSync('unshare', args, options);
  closeSync(outputDescriptor);
  const text = stripVTControlCharacters(read('listed.txt'));
  const names = [...text.matchAll(/^[│|] {4}(\S.*)$/gm)].map(([, name]) => normalizeName(name));
  expect(names).toHaveLength(Number(/Found (\d+) skill/.exec(text)?.[1]));
  return [...new Set(names)];
}

test
  .runIf(clonesDirectory && skillsCliPath)
  .each(clonesDirectory ? readdirSync(clonesDirectory) : ['the clones'])(
  'every skill that the skills CLI lists in %s can be selected',
  async (name) => {
    const { project } = await createSandbox();
    const clone = resolve(join(clonesDirectory, name));
    const spec = `git+${pathToFileURL(clone)}`;
    const availableNames = listSkillsCliNames(clone, project);
    const runAdd = async (...args) =>
      JSON.parse((await project.run('add', spec, ...args, '--json')).stdout);

    // An invalid skill is rejected by design, and the error's hint must select the remaining
    // skills.
    const { error } = await runAdd('--skill', availableNames.join(','));
    if (error) {
      expect(error.code, error.message).toMatch(/^(?:unsafe-entry|hidden-text)$/);
      expect((await runAdd('--skill', error.hint.split('--skill ').at(-1))).error).toBeUndefined();
    }
    const installedSkills = project.readVisibleSkills();
    const rejectedNames = availableNames.filter((skill) => !(skill in installedSkills));
    for (const skill of rejectedNames) {
      const { message, details } = (await runAdd('--skill', skill)).error;
      expect([message, details].join()).toContain(`/${skill}/`);
    }
    console.log(
      `${name}: ${availableNames.length} listed, ${availableNames.length - rejectedNames.length} taken`,
      rejectedNames,
      error?.message ?? '',
    );
  },
  300_000,
);
