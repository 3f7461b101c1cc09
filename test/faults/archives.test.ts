import { expect, test } from 'vitest';
import { buildSkillMarkdown, buildTarball } from '../support/archive.ts';
import { getCommandError } from '../support/upstream.ts';
import { readFileTree } from './harness.ts';
import { createFaultFixture } from './scenarios.ts';

const SKILL_PATH = 'package/skills/a';

test('an unsafe archive is rejected with the name of its entry, and nothing is written', async () => {
  const { base, project, home, ok } = await createFaultFixture();
  await ok('add', '@acme/kit');
  for (const [name, entries] of [
    ['escaped', { 'package/../../escaped': 'x' }],
    ['escaped', { [`${base}/escaped`]: 'x' }],
    ['escaped', { [`${SKILL_PATH}/..\\..\\escaped`]: 'x' }],
    ['escaped', { 'C:/escaped': 'x' }],
    ['secret', { [`${SKILL_PATH}/secret`]: { link: home.path('.npmrc') } }],
    ['secret', { [`${SKILL_PATH}/secret`]: { hardLink: '../home/.npmrc' } }],
    ['way', { [`${SKILL_PATH}/way`]: { link: '../../../..' }, [`${SKILL_PATH}/way/escaped`]: 'x' }],
    ['loop', { [`${SKILL_PATH}/loop`]: { link: '.' } }],
    ['.md', { [`${SKILL_PATH}/Notes.md`]: 'x', [`${SKILL_PATH}/notes.md`]: 'y' }],
    ['ocs', { [`${SKILL_PATH}/Docs/a`]: 'x', [`${SKILL_PATH}/docs/b`]: 'y' }],
    ['caf', { [`${SKILL_PATH}/caf\u00e9`]: 'x', [`${SKILL_PATH}/cafe\u0301`]: 'y' }],
    ['both', { [`${SKILL_PATH}/both`]: 'x', [`${SKILL_PATH}/both/inner`]: 'y' }],
    ['long', { [`${SKILL_PATH}/${'long'.repeat(70)}`]: 'x' }],
  ]) {
    const validFiles = {
      'package/package.json': '{"name":"unsafe","version":"1.0.0"}',
      [`${SKILL_PATH}/SKILL.md`]: buildSkillMarkdown('a'),
    };
    project.write({ 'unsafe.tgz': buildTarball({ ...validFiles, ...entries }) });
    const before = readFileTree(base);
    expect(
      await getCommandError(project, 'add', './unsafe.tgz'),
      `${Object.keys(entries)}`,
    ).toMatchObject({
      code: 'unsafe-entry',
      message: expect.stringContaining(name),
    });
    expect(readFileTree(base)).toEqual(before);
  }
});
