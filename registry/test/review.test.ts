import { expect, test } from 'vitest';
import { buildSkillFiles } from '../../test/support/archive.ts';
import { chromiumPath, openPage } from '../../test/support/browser.ts';
import { createTempDirectory, runProgram, writeFiles } from '../../test/support/sandbox.ts';
import {
  createNpmUserEnv,
  createRegistryFixture,
  createRegistryProject,
  encodeAsStored,
  readStoredText,
} from './support.ts';

const PACKAGE_NAME = '@acme/kit';

async function createRegistryWithReview() {
  const registry = await createRegistryFixture();
  const graceToken = await registry.token('grace');
  await registry.ok('scope', 'add', '@acme', '--owner', 'ada', '--reviewer', 'grace');
  await registry.ada.publish(
    PACKAGE_NAME,
    '1.0.0',
    buildSkillFiles({ deploy: 'Ship on Friday.', old: 'Go.' }),
  );
  await registry.ok('scope', 'add', '@acme', '--review');
  async function submit(...args) {
    const { status, body, tarball } = await registry.ada.upload(...args);
    expect(status).toBe(202);
    return { review: body.review, tarball };
  }
  return { ...registry, graceToken, grace: registry.server.createClient(graceToken), submit };
}

test('a pending version changes nothing that a client can see', async () => {
  const { ada, grace, submit } = await createRegistryWithReview();
  const paths = [
    ...[
      PACKAGE_NAME,
      `${PACKAGE_NAME}/1.1.0`,
      `${PACKAGE_NAME}/-/kit-1.1.0.tgz`,
      '@acme/new',
      '/',
      '/marketplace.json',
    ],
    ...['/-/v1/search', '/-/skillyard/search?text=fresh', '/.well-known/agent-skills/index.json'],
    ...[`/-/web/${PACKAGE_NAME}/versions`, `/-/web/${PACKAGE_NAME}?version=1.1.0`],
  ];
  const fetchPages = () => Promise.all(paths.map(async (path) => (await ada.get(path)).text));
  const initialPages = await fetchPages();
  const { review, tarball } = await submit(
    PACKAGE_NAME,
    '1.1.0',
    buildSkillFiles({ fresh: 'Go.' }),
  );
  const newPackageSubmission = await submit('@acme/new', '1.0.0');
  expect(await fetchPages()).toEqual(initialPages);
  expect(
    (await ada.request('PUT', `/-/package/${PACKAGE_NAME}/dist-tags/latest`, '1.1.0')).status,
  ).toBe(404);
  expect((await ada.upload(PACKAGE_NAME, '1.1.0')).body.error).toContain('waiting for review');
  expect((await ada.post(`${review}/approve`)).status).toBe(403);
  expect((await grace.get(newPackageSubmission.review)).text).toContain('It is the first version.');

  const responses = await Promise.all([1, 2].map(() => grace.post(`${review}/approve`)));
  expect(responses.map(({ status }) => status).sort()).toEqual([303, 404]);
  expect((await ada.get(`${PACKAGE_NAME}/-/kit-1.1.0.tgz`)).bytes).toEqual(tarball);
  expect((await ada.get(`${PACKAGE_NAME}/latest`)).body._npmUser.name).toBe('ada');
  expect(await ada.searchSkills('fresh')).toEqual(['fresh']);
});

test('an approval applies only to the bytes that were shown, and moves no tag back', async () => {
  const registry = await createRegistryWithReview();
  const { ada, grace, submit, ok } = registry;
  const rejected = await submit(PACKAGE_NAME, '1.1.0', buildSkillFiles({ deploy: 'Bad.' }));
  await grace.post(`${rejected.review}/reject`, { reason: 'Not like this.' });
  const [secondSubmission, thirdSubmission] = [
    await submit(PACKAGE_NAME, '1.1.0'),
    await submit(PACKAGE_NAME, '1.2.0'),
  ];
  expect((await grace.post(`${rejected.review}/approve`)).status).toBe(404);
  for (const { review } of [thirdSubmission, secondSubmission])
    await grace.post(`${review}/approve`);
  expect((await ada.get(PACKAGE_NAME)).body).toMatchObject({
    'dist-tags': { latest: '1.2.0' },
    versions: { '1.1.0': {} },
  });
  expect(await ok('events', '--user', 'grace')).toMatch(/reject.*Not like this.*approve/s);

  const withdrawn = await submit('@acme/new', '1.0.0');
  for (const _ of ['once', 'again']) await ok('withdraw', '@acme/new@1.0.0', '--reason', 'A leak.');
  expect((await grace.get(withdrawn.review)).status).toBe(404);
  const stored = await readStoredText(registry);
  for (const { tarball } of [rejected, withdrawn]) {
    expect(stored.includes(encodeAsStored(tarball.subarray(-60)))).toBe(false);
  }
});

test.skipIf(!chromiumPath)(
  'a reviewer approves on the page that shows the diff and the capabilities',
  async () => {
    const { ada, adaToken, graceToken, url } = await createRegistryWithReview();
    const cwd = createTempDirectory();
    writeFiles(cwd, {
      'package.json': JSON.stringify({ name: PACKAGE_NAME, version: '1.1.0' }),
      ...buildSkillFiles({ deploy: 'Ship on Monday.', fresh: 'Go.' }),
      'skills/deploy/scripts/go.sh': '#!/bin/sh\n',
    });
    const { stderr } = await runProgram('npm', ['publish'], {
      cwd,
      env: createNpmUserEnv(url, adaToken),
    });
    const page = await openPage();
    await page.goto(/approved at (\S+)/.exec(stderr)[1]);
    await page.getByLabel('Token').fill(graceToken);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await page.getByRole('link', { name: 'Reviews' }).click();
    await page.getByRole('link', { name: `${PACKAGE_NAME}@1.1.0` }).click();
    expect(await page.locator('.powers').innerText()).toContain('deploy: scripts: scripts/go.sh');
    expect(await page.locator('.changes').innerText()).toMatch(
      /added\s+fresh.*removed\s+old.*changed\s+deploy/s,
    );
    await page.locator('ins', { hasText: 'Ship on Monday.' }).waitFor();
    await page.getByRole('button', { name: 'Approve' }).click();
    await page.waitForURL(/version=1\.1\.0/);
    expect((await ada.get(`${PACKAGE_NAME}/latest`)).body.version).toBe('1.1.0');
  },
);

test('skillyard publish reports a pending version and its review URL', async () => {
  const { url, adaToken } = await createRegistryWithReview();
  const author = createRegistryProject(url, adaToken);
  const manifest = { name: PACKAGE_NAME, version: '1.1.0', description: 'Ships.', license: 'MIT' };
  author.write({
    'package.json': JSON.stringify(manifest),
    ...buildSkillFiles({ deploy: 'Ship.' }),
  });
  expect((await author.ok('publish')).stdout).toMatch(
    /^Submitted .*\n.*approved at .*\/reviews\//m,
  );
  expect((await author.fails('version-exists', 'publish')).stderr).toContain(
    'is waiting for review',
  );
});
