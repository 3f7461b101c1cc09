import { expect, test } from 'vitest';
import { buildSkillFiles } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';
import { createUpstream, getCommandError } from './support/upstream.ts';

const createDependencyFields = (extensions) => ({ skillyard: { extensions } });
const listPins = (project) =>
  Object.entries(project.readJson('skillyard.lock').extensions).map(
    ([name, pin]) => `${name}@${pin.version}`,
  );

test('a preset installs one version of each dependency, why shows the dependent, and remove prunes unused dependencies', async () => {
  const { project, registry, clone } = await createSandbox();
  for (const version of ['1.0.0', '1.1.0', '1.2.0']) {
    registry.publish('base', version, buildSkillFiles({ base: version }));
  }
  registry.publish(
    'web',
    '1.0.0',
    buildSkillFiles({ web: '' }),
    createDependencyFields({ base: '~1.1.0' }),
  );
  registry.publish(
    'preset',
    '1.0.0',
    {},
    createDependencyFields({ base: '^1.0.0', web: '^1.0.0' }),
  );
  registry.publish(
    'api',
    '1.0.0',
    buildSkillFiles({ api: '' }),
    createDependencyFields({ base: '^1.0.0' }),
  );
  await project.ok('add', 'preset');
  expect(listPins(project)).toEqual(['base@1.1.0', 'preset@1.0.0', 'web@1.0.0']);
  expect((await project.ok('why', 'web')).stdout).toContain('preset');
  const teammate = clone({ newUser: true });
  await teammate.ok('install', '--frozen');
  expect(teammate.readVisibleSkills()).toEqual(project.readVisibleSkills());

  expect((await project.fails('unknown-extension', 'remove', 'web')).stderr).toContain('preset');
  await project.ok('add', 'api');
  await project.ok('remove', 'preset');
  expect(Object.keys(project.readVisibleSkills())).toEqual(['api', 'base']);
  await project.ok('remove', 'api');
  expect(listPins(project)).toEqual([]);
});

test('a cycle and incompatible ranges report their dependency chains, and change nothing', async () => {
  const { project, registry } = await createSandbox();
  registry.publish('a', '1.0.0', {}, createDependencyFields({ b: '1' }));
  registry.publish('b', '1.0.0', buildSkillFiles({ b: '' }), createDependencyFields({ a: '1' }));
  expect(await getCommandError(project, 'add', 'a')).toMatchObject({
    code: 'dependency-cycle',
    details: ['a → b → a'],
  });
  for (const version of ['1.0.0', '2.0.0'])
    registry.publish('base', version, buildSkillFiles({ base: '' }));
  registry.publish('old', '1.0.0', {}, createDependencyFields({ base: '^1' }));
  registry.publish('preset', '1.0.0', {}, createDependencyFields({ base: '^2', old: '1' }));
  expect(await getCommandError(project, 'add', 'preset')).toMatchObject({
    code: 'incompatible-ranges',
    details: ['the manifest → preset → base@^2', 'the manifest → preset → old → base@^1'],
  });
  expect(project.git('status', '--porcelain')).toBe('');
});

test('two ranges over the tags of one repository resolve to a common version', async () => {
  const fixture = await createSandbox();
  const base = createUpstream(fixture, 'base', {});
  for (const tag of ['v1.0.0', 'v1.1.0', 'v1.2.0'])
    base.commit(buildSkillFiles({ base: tag }), tag);
  const dependencies = { base: `${base.spec}#semver:~1.1.0`, near: '../near' };
  fixture.project.write({
    'tools/preset/package.json': JSON.stringify(createDependencyFields(dependencies)),
    'tools/near/skills/near/SKILL.md': buildSkillFiles({ near: '' })['skills/near/SKILL.md'],
  });
  await fixture.project.ok('add', `${base.spec}#semver:^1`, './tools/preset');
  expect(listPins(fixture.project)).toEqual(['base@1.1.0', 'near@0.0.0', 'preset@0.0.0']);
  await fixture.project.ok('check');
});

test('an npm extension may depend on another source type only if the manifest allows it', async () => {
  const fixture = await createSandbox();
  const { project, registry } = fixture;
  const kit = createUpstream(fixture, 'kit', buildSkillFiles({ a: '' }));
  for (const source of [`${registry.url}kit.tgz`, registry.url, './kit', 'dep:kit', kit.spec]) {
    registry.publish('preset', '1.0.0', {}, createDependencyFields({ kit: source }));
    expect(await getCommandError(project, 'add', 'preset')).toMatchObject({
      code: 'source-not-allowed',
    });
  }
  expect(registry.requests.filter(({ path }) => !path.startsWith('preset'))).toEqual([]);
  project.write({
    'skillyard.json': JSON.stringify({ policy: { transitiveSources: [kit.root] } }),
  });
  await project.ok('add', 'preset');
  expect(Object.keys(project.readVisibleSkills())).toEqual(['a']);
});
