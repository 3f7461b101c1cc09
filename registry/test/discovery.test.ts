import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { extractSync } from 'tar';
import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from '../../test/support/archive.ts';
import { createTempDirectory } from '../../test/support/sandbox.ts';
import { createRegistryFixture } from './support.ts';

const INDEX_PATH = '/.well-known/agent-skills/index.json';

test('the well-known index serves each skill as an archive with its digest', async () => {
  const { ada } = await createRegistryFixture();
  expect((await ada.get(INDEX_PATH)).body.skills).toEqual([]);
  const script = `scripts/${'long-'.repeat(30)}.sh`;
  await ada.publish('@acme/kit', '1.0.0', {
    ...buildSkillFiles({ deploy: 'Go.', 'too-large': 'Go.' }),
    'skills/too-large/data.bin': Buffer.alloc(16 * 1024 * 1024),
    [`skills/deploy/${script}`]: { data: '#!/bin/sh\n', mode: 0o755 },
  });
  const { body } = await ada.get(INDEX_PATH);
  expect(body).toMatchObject({
    $schema: 'https://schemas.agentskills.io/discovery/0.2.0/schema.json',
    skills: [{ name: 'deploy', type: 'archive', description: expect.stringContaining('Handles') }],
  });
  const { bytes } = await ada.get(body.skills[0].url);
  expect(body.skills[0].digest).toBe(`sha256:${createHash('sha256').update(bytes).digest('hex')}`);
  const cwd = createTempDirectory();
  extractSync({ cwd, input: bytes, strict: true });
  expect(readFileSync(join(cwd, 'SKILL.md'), 'utf8')).toBe(buildSkillMarkdown('deploy', 'Go.'));
  expect(statSync(join(cwd, script)).mode & 0o100).toBe(0o100);
});

test('a name in the index stays with the package that published it first', async () => {
  const { ada } = await createRegistryFixture();
  await ada.publish('older', '1.0.0', buildSkillFiles({ other: 'Go.' }));
  await ada.publish('holder', '1.0.0');
  await ada.publish('older', '2.0.0');
  await ada.publish('holder', '2.0.0');
  const getSkillUrls = async (path) => (await ada.get(path)).body.skills.map(({ url }) => url);
  expect(await getSkillUrls(INDEX_PATH)).toEqual([expect.stringContaining('/holder/deploy/')]);
  expect(await getSkillUrls(`/-/web/older${INDEX_PATH}`)).toEqual([
    expect.stringContaining('/older/deploy/'),
  ]);
});

test('the marketplace gives each extension a unique name, and lists its skill directories', async () => {
  const { ada, url } = await createRegistryFixture('--name', 'acme');
  await ada.publish('@acme/kit', '1.0.0');
  await ada.publish('acme-kit', '2.0.0', {
    'dist/skills/review/SKILL.md': buildSkillMarkdown('review'),
  });
  const source = { source: 'npm', package: '@acme/kit', version: '1.0.0', registry: `${url}/` };
  expect((await ada.get('/marketplace.json')).body).toMatchObject({
    name: 'acme',
    owner: { name: 'acme' },
    plugins: [
      { name: 'acme-kit', version: '1.0.0', source },
      { name: 'acme-kit-2', skills: ['./dist/skills/review'] },
    ],
  });
});
