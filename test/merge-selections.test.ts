import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';
import { createUpstream } from './support/upstream.ts';

const createAddStep = (name) => (project, kit) => project.ok('add', kit.spec, '--skill', name);
const noop = () => {};

async function mergeBranches(baseStep, mainStep, sideStep) {
  const fixture = await createSandbox();
  const { project } = fixture;
  const kit = createUpstream(
    fixture,
    'kit',
    buildSkillFiles({ a: 'One.', b: 'One.', c: 'One.', d: 'One.' }),
  );
  async function commitStep(step) {
    await step(project, kit);
    project.git('add', '-A');
    project.git('commit', '-qm', 'Work', '--allow-empty');
  }
  await commitStep(baseStep);
  project.git('checkout', '-qb', 'side');
  await commitStep(sideStep);
  project.git('checkout', '-q', 'main');
  await project.ok('install');
  await commitStep(mainStep);
  expect(() => project.git('merge', 'side')).toThrow();
  await project.ok('install');
  project.git('add', '-A');
  await project.ok('check');
  return project;
}

async function addAndVendor(project, kit) {
  await createAddStep('a')(project, kit);
  await project.ok('vendor', '--yes');
}

function createDeselectStep(name) {
  return async (project) => {
    const manifest = project.readJson('skillyard.json');
    const { kit } = manifest.extensions;
    kit.skills = kit.skills.filter((skillName) => skillName !== name);
    project.write({ 'skillyard.json': JSON.stringify(manifest, null, 2) });
    await project.ok('install');
  };
}

test.each([
  ['add a skill each', createAddStep('a'), createAddStep('b'), createAddStep('c'), 'abc'],
  ['add the collection', noop, createAddStep('b'), createAddStep('c'), 'bc'],
  ['add a skill, and all', createAddStep('a'), createAddStep('b'), createAddStep('*'), 'abcd'],
  [
    'add a skill, and remove one',
    createAddStep('a,b'),
    createAddStep('c'),
    createDeselectStep('b'),
    'ac',
  ],
  ['add a vendored skill each', addAndVendor, createAddStep('b'), createAddStep('c'), 'abc'],
])('two branches that %s are merged', async (_, baseStep, mainStep, sideStep, expected) => {
  const project = await mergeBranches(baseStep, mainStep, sideStep);
  expect(Object.keys(project.readVisibleSkills())).toEqual([...expected]);
});

test('the branch that also updated the pin determines the version', async () => {
  const project = await mergeBranches(
    createAddStep('a'),
    createAddStep('b'),
    async (project, kit) => {
      await createAddStep('c')(project, kit);
      kit.commit(buildSkillFiles({ b: 'Two.' }));
      await project.ok('update');
      // Resets the source to its original commit for the other branch.
      kit.git('branch', 'kept');
      kit.git('reset', '-q', '--hard', 'HEAD~1');
    },
  );
  expect(project.readVisibleSkills()).toEqual({
    a: buildSkillMarkdown('a', 'One.'),
    b: buildSkillMarkdown('b', 'Two.'),
    c: buildSkillMarkdown('c', 'One.'),
  });
});
