import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from '../../test/support/archive.ts';
import { startRegistry } from '../../test/support/npm-registry.ts';
import { writeFiles } from '../../test/support/sandbox.ts';
import { createRegistryFixture } from './support.ts';

const files = buildSkillFiles({ deploy: 'Go.' });

async function createRegistryWithUpstream() {
  const [registry, upstream] = await Promise.all([
    createRegistryFixture(),
    startRegistry({ token: 'up' }),
  ]);
  const npmrc = `registry=${upstream.url}\n//${upstream.host}/:_authToken=up\n`;
  writeFiles(registry.base, { '.npmrc': npmrc });
  return { ...registry, upstream };
}

test('import copies exact bytes, in any order, and only once', async () => {
  const { ada, ok, upstream } = await createRegistryWithUpstream();
  upstream.publish('@acme/kit', '1.0.0', files, { deprecated: 'Use 2.' });
  const bytes = upstream.publish('@acme/kit', '2.0.0', files);
  upstream.publish('@acme/kit', '3.0.0-rc.1', files, { tag: 'next' });
  await ok('import', '@acme/kit@next', '@acme/kit', '@acme/kit@^1');
  expect((await ada.get('/@acme/kit')).body).toMatchObject({
    'dist-tags': { latest: '2.0.0' },
    time: { '2.0.0': '1970-01-01T00:00:00.000Z' },
    versions: { '1.0.0': { deprecated: 'Use 2.' }, '3.0.0-rc.1': {} },
  });
  expect((await ada.get('/@acme/kit/-/kit-2.0.0.tgz')).bytes).toEqual(bytes);
  expect(await ok('import', '@acme/kit@2.0.0')).toContain('already here');
  expect((await ada.upload('@acme/kit', '4.0.0')).status).toBe(403);
});

test('import accepts an installable package, even if publishing it would fail lint', async () => {
  const { ada, run, upstream } = await createRegistryWithUpstream();
  const nonconformingFiles = {
    'skills/x/skill.md': `\ufeff${buildSkillMarkdown('My Skill', '[a](gone.md)')}`,
  };
  upstream.publish('loose', '1.0.0', nonconformingFiles, {
    skillyard: { extensions: { base: '^1' } },
  });
  const { code, stderr } = await run('import', 'loose');
  expect(code).toBe(0);
  expect(stderr).toMatch(/\[broken-link\].*needs base/s);
  expect(await ada.searchSkills('')).toEqual(['my-skill']);
  expect((await ada.get('/-/web/loose/skills/my-skill')).status).toBe(200);
});

test('import rejects unsafe or locally owned packages, and continues with the rest', async () => {
  const { ada, run, ok, upstream } = await createRegistryWithUpstream();
  await ada.publish('ours', '1.0.0');
  for (const name of ['ours', 'altered', 'fine']) upstream.publish(name, '2.0.0', files);
  upstream.tarballs.set('altered/-/2.0.0.tgz', upstream.tarballs.get('fine/-/2.0.0.tgz'));
  upstream.publish('plain', '1.0.0', { 'index.js': '' });
  upstream.publish('hidden', '1.0.0', buildSkillFiles({ deploy: 'Go.\u{e0041}' }));
  const specs = ['ours', 'altered', 'plain', 'hidden', 'absent', './folder', 'fine'];
  const { code, stdout } = await run('import', ...specs, '--json');
  expect(code).toBe(1);
  expect(JSON.parse(stdout).failed.map((failure) => failure.code)).toEqual([
    ...['forbidden', 'integrity-mismatch', 'no-skills', 'lint-failed', 'not-found', 'bad-spec'],
  ]);
  expect((await ada.get('/fine')).status).toBe(200);
  await ok('import', 'ours', '--owner', 'ada');
  expect((await ada.get('/ours/latest')).body.version).toBe('2.0.0');
});
