import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown, buildTarball } from '../../test/support/archive.ts';
import { startRegistry } from '../../test/support/npm-registry.ts';
import { writeFiles } from '../../test/support/sandbox.ts';
import { createRegistryWithRepository } from './repository.ts';
import { createRegistryFixture, createRegistryProject } from './support.ts';

test('a repository becomes a package that installs as the repository does', async () => {
  const { ada, adaToken, url, ok, source, head } = await createRegistryWithRepository({
    'deploy/SKILL.md': buildSkillMarkdown('deploy', 'Follow [the rules](../shared/rules.md).'),
    'deploy/go.sh': '#!/bin/sh\n',
    'review/SKILL.md': buildSkillMarkdown('review'),
    'shared/rules.md': 'Be careful.',
    'package.json': '{ "name": "theirs", "scripts": { "postinstall": "make" } }',
    'src/private.txt': 'Not for everyone.',
    LICENSE: 'Free.',
  });
  expect(await ok('import', source, '--as', '@acme/kit')).toBe(
    'Imported @acme/kit@1.0.0 (2 skills).\n',
  );
  const { body } = await ada.get('/@acme/kit/1.0.0');
  expect(body.importedFrom).toEqual({
    source: expect.stringContaining('repository'),
    revision: head,
  });
  expect(body).not.toHaveProperty('scripts');
  const { text } = await ada.get('/-/web/@acme/kit/files');
  expect(['LICENSE', head, 'private.txt'].map((word) => text.includes(word))).toEqual([
    true,
    true,
    false,
  ]);

  const [directProject, mirrorProject] = [1, 2].map(() => createRegistryProject(url, adaToken));
  await directProject.ok('add', source, '--yes');
  await mirrorProject.ok('add', '@acme/kit', '--yes');
  expect(Object.keys(mirrorProject.readVisibleSkills())).toEqual(['deploy', 'review']);
  expect(mirrorProject.readVisibleSkills()).toEqual(directProject.readVisibleSkills());
});

test('sync imports changes, but does not reimport withdrawn content', async () => {
  const { ok, run, source, commit, versions } = await createRegistryWithRepository(
    buildSkillFiles({ deploy: 'One.' }),
  );
  await ok('import', source, '--as', '@acme/kit');
  await commit({ 'notes.txt': 'No skill needs this.' });
  expect(await ok('sync')).toContain('already here');
  for (const body of ['Two.', 'One.']) {
    await commit(buildSkillFiles({ deploy: body }));
    await ok('sync');
  }
  await commit({
    'package.json': '{ "version": "2.0.0" }',
    ...buildSkillFiles({ deploy: 'A leak.' }),
  });
  await ok('sync', '@acme/kit');
  expect(await versions()).toEqual(['1.0.0', '1.0.1', '1.0.2', '2.0.0']);
  await ok('withdraw', '@acme/kit@2.0.0', '--reason', 'A leak.');
  await ok('mirror', 'resume', '@acme/kit');
  expect(await ok('sync')).toContain('withdrawn or rejected');
  for (const files of [
    { 'README.md': 'More.' },
    buildSkillFiles({ deploy: `ghp_${'aB3x'.repeat(9)}` }),
  ]) {
    await commit(files);
    expect(await ok('sync')).toContain('import it manually');
  }
  await commit(buildSkillFiles({ deploy: 'Mended.' }));
  expect(await ok('sync')).toContain('Imported @acme/kit@2.0.1');
  await ok('mirror', 'remove', '@acme/kit');
  expect((await run('sync', '@acme/kit')).stderr).toContain('is not a mirror');
});

test('tags keep their versions, and go through review if it is enabled', async () => {
  const { ada, ok, source, git, commit, versions } = await createRegistryWithRepository(
    buildSkillFiles({ deploy: 'One.' }),
  );
  await git('tag', 'v3.1.0');
  await ok('import', `${source}#semver:^3`, '--as', '@acme/kit');
  await ok('scope', 'add', '@acme', '--owner', 'ada', '--review');
  for (const [version, decision] of [
    ['3.2.0', 'reject'],
    ['3.3.0', 'approve'],
  ]) {
    const head = await commit(buildSkillFiles({ deploy: version }));
    await git('tag', `v${version}`);
    expect(await ok('sync')).toContain('waits for review');
    expect(await versions()).toEqual(['3.1.0']);
    const [reviewPath] = /\/-\/reviews\/\w+/.exec((await ada.get('/-/reviews')).text);
    expect((await ada.get(reviewPath)).text).toContain(head);
    await ada.post(`${reviewPath}/${decision}`);
    expect(JSON.parse(await ok('sync', '--json')).imported).toMatchObject([{ isNew: false }]);
  }
  expect(await versions()).toEqual(['3.1.0', '3.3.0']);
  expect((await ada.get('/@acme/kit/latest')).body.version).toBe('3.3.0');
});

test('every other kind of source is imported and synced', async () => {
  const [{ ada, base, ok, run }, otherRegistry, upstream] = await Promise.all([
    createRegistryFixture(),
    createRegistryFixture('--public'),
    startRegistry(),
  ]);
  await otherRegistry.ada.publish('site', '1.0.0', buildSkillFiles({ indexed: 'Go.' }));
  upstream.publish('theirs', '1.0.0', buildSkillFiles({ renamed: 'Go.' }));
  writeFiles(base, {
    '.npmrc': `registry=${upstream.url}\n`,
    'lone/SKILL.md': buildSkillMarkdown('lone'),
    'packed.tgz': buildTarball(buildSkillFiles({ packed: 'Go.' })),
    'package.json': '{ "dependencies": { "tool": "1" } }',
    'node_modules/tool/package.json': '{ "name": "tool", "version": "1.0.0" }',
    'node_modules/tool/skills/tooled/SKILL.md': buildSkillMarkdown('tooled'),
  });
  const sources = [
    './lone',
    'packed.tgz',
    'dep:tool',
    'theirs@^1',
    otherRegistry.url,
    `${otherRegistry.url}/site/-/site-1.0.0.tgz`,
  ];
  for (const [index, source] of sources.entries())
    await ok('import', source, '--as', `@acme/kit-${index}`);
  expect(await ada.searchSkills('')).toEqual([
    'indexed',
    'indexed',
    'lone',
    'packed',
    'renamed',
    'tooled',
  ]);

  upstream.publish('theirs', '1.1.0', buildSkillFiles({ renamed: 'Go on.' }));
  writeFiles(base, { 'lone/SKILL.md': buildSkillMarkdown('lone', 'Changed.') });
  await otherRegistry.server.stop();
  const { code, stdout } = await run('sync', '--json');
  const { imported, failed } = JSON.parse(stdout);
  expect(imported.filter(({ isNew }) => isNew).map(({ version }) => version)).toEqual([
    '1.0.1',
    '1.1.0',
  ]);
  expect([code, failed.length]).toEqual([1, 2]);
});

test('a mirror outlives its owner, and its reviewer sees the lint findings', async () => {
  const { ok, token, server, source, commit } = await createRegistryWithRepository(
    buildSkillFiles({ deploy: 'One.' }),
  );
  const grace = server.createClient(await token('grace'));
  await ok('import', source, '--as', '@acme/kit', '--owner', 'ada');
  await ok('user', 'remove', 'ada');
  await ok('scope', 'add', '@acme', '--owner', 'grace', '--review');
  await commit(buildSkillFiles({ deploy: `ghp_${'aB3x'.repeat(9)}` }));
  expect(await ok('sync')).toContain('waits for review');
  const [reviewPath] = /\/-\/reviews\/\w+/.exec((await grace.get('/-/reviews')).text);
  expect((await grace.get(reviewPath)).text).toMatch(/Lint finds.*GitHub token/s);
});
