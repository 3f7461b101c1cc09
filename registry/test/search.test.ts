import { expect, test } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import { createRegistryFixture } from './support.ts';

const buildDescribedSkill = (name, description, body = 'Go.') => ({
  [`skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`,
});

test('a name outranks a description, which outranks a body', async () => {
  const { ada } = await createRegistryFixture();
  await ada.publish('@acme/kit', '1.0.0', {
    ...buildDescribedSkill('audit', 'Checks books.', 'Deploy, deploy and deploy again.'),
    ...buildDescribedSkill('deploy', 'Ships code.'),
    ...buildDescribedSkill('deploy-preview', 'Ships a branch.'),
    ...buildDescribedSkill('release', 'Deploys a tagged build.'),
    ...buildDescribedSkill(
      'how-to',
      'Writes guides.',
      'Café 数据库迁移 with Kubernetes, see docs/setup.md.',
    ),
  });
  expect(await ada.searchSkills('deploy')).toEqual([
    'deploy',
    'deploy-preview',
    'release',
    'audit',
  ]);
  expect(await ada.searchSkills('How do I deploy a BRANCH?')).toEqual(['deploy-preview']);
  expect(await ada.searchSkills('deploying builds')).toEqual(['release']);
  for (const text of [
    'cafe',
    '迁移',
    'writes gui',
    'setup',
    'how to',
    '"guides* (-',
    "guides':&|!\\",
  ]) {
    expect(await ada.searchSkills(text), text).toEqual(['how-to']);
  }
  for (const text of ['zebra', 'kuber', '***', 'deploy NOT code'])
    expect(await ada.searchSkills(text)).toEqual([]);

  const { body } = await ada.get('/-/skillyard/search?text=deploy&from=2&size=1');
  const extension = { name: '@acme/kit', version: '1.0.0' };
  expect(body).toMatchObject({
    total: 4,
    skills: [{ name: 'release', description: 'Deploys a tagged build.', extension }],
  });
  expect((await ada.get('/-/skillyard/search?size=-1')).status).toBe(400);
});

test('search indexes the version tagged latest', async () => {
  const { ada } = await createRegistryFixture();
  await ada.publish('kit', '1.0.0', buildSkillFiles({ first: 'Go.' }));
  await ada.publish('kit', '2.0.0', buildSkillFiles({ second: 'Go.' }), { keywords: ['pipeline'] });
  await ada.publish('kit', '3.0.0-rc.1', buildSkillFiles({ third: 'Go.' }), { tag: 'next' });
  expect(await ada.searchSkills('handles')).toEqual(['second']);
  expect(await ada.searchSkills('first')).toEqual([]);
  await ada.publish('bundle', '1.0.0', {}, { skillyard: { extensions: { kit: '^2' } } });
  const searchPackageNames = async (text) =>
    (await ada.get(`/-/v1/search?text=${text}`)).body.objects.map((result) => result.package.name);
  expect(await searchPackageNames('keywords:pipeline')).toEqual(['kit']);
  expect(await searchPackageNames('first')).toEqual([]);
  expect(await searchPackageNames('bundle')).toEqual(['bundle']);
});

test('among over a thousand matches, an old skill with the word in its name ranks first', async () => {
  const { ada } = await createRegistryFixture();
  await ada.publish('old', '1.0.0', buildSkillFiles({ 'common-ground': 'Go.' }));
  const skillEntries = Array.from({ length: 1100 }, (_, index) => [
    `task-${index}`,
    'A common word.',
  ]);
  await ada.publish('many', '1.0.0', buildSkillFiles(Object.fromEntries(skillEntries)));
  const names = [];
  for (const from of [0, 250, 500, 750]) {
    const { body } = await ada.get(`/-/skillyard/search?text=common&size=250&from=${from}`);
    expect(body.total).toBe(1101);
    names.push(...body.skills.map(({ name }) => name));
  }
  expect([names[0], new Set(names).size]).toEqual(['common-ground', 1000]);
  const { body: index } = await ada.get('/.well-known/agent-skills/index.json');
  expect(new Set(index.skills.map(({ name }) => name)).size).toBe(1101);
});

test('a derived word, a reference, a keyword and a preset are found', async () => {
  const { ada } = await createRegistryFixture();
  const files = {
    ...buildDescribedSkill('k8s-deployment', 'Rolls pods out.'),
    'skills/k8s-deployment/references/notes.md': 'Mind the zeppelins.',
  };
  await ada.publish('kit', '1.0.0', files, { keywords: ['orchestration'] });
  await ada.publish('@acme/starter', '1.0.0', {}, { skillyard: { extensions: { kit: '^1' } } });
  for (const text of ['deploy', 'deployed', 'deployments', 'zeppelin', 'orchestration', '']) {
    expect(await ada.searchSkills(text), text).toEqual(['k8s-deployment']);
  }
  expect((await ada.get('/-/skillyard/search?text=starter')).body).toMatchObject({
    total: 1,
    skills: [{ name: null, extension: { name: '@acme/starter' } }],
  });
  expect((await ada.get('/?text=starter')).text).toContain('href="/-/web/@acme/starter"');
  expect((await ada.get('/.well-known/agent-skills/index.json')).body.skills).toHaveLength(1);
});
