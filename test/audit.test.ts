import { expect, test } from 'vitest';
import { buildSkillFiles } from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';

const WITHDRAWAL = { reason: 'It leaked a key.', time: '2026-01-02T03:04:05.000Z' };

async function createPinnedFixture() {
  const fixture = await createSandbox();
  fixture.registry.publish('@acme/kit', '1.0.0', buildSkillFiles({ deploy: 'Old.' }));
  fixture.project.write(
    Object.fromEntries(
      Object.entries(buildSkillFiles({ own: 'Ours.' })).map(([path, text]) => [
        `local/${path}`,
        text,
      ]),
    ),
  );
  await fixture.project.ok('add', 'kit@npm:@acme/kit', './local');
  fixture.registry.publish('@acme/kit', '1.0.1', buildSkillFiles({ deploy: 'New.' }));
  return { ...fixture, document: fixture.registry.documents.get('@acme/kit') };
}

const unpublishVersion = ({ document }) => delete document.versions['1.0.0'];
function withdrawVersion(fixture) {
  unpublishVersion(fixture);
  fixture.document.withdrawn = { '1.0.0': WITHDRAWAL };
}
const createStatusInterceptor =
  (status, pattern = /./) =>
  ({ registry }) => {
    registry.intercept = (request, response) =>
      pattern.test(request.url) &&
      response.writeHead(status).end(JSON.stringify({ error: WITHDRAWAL.reason }));
  };

test.each([
  ['no change', () => {}, 0, { status: 'ok' }],
  [
    'a deprecation',
    ({ document }) => Object.assign(document.versions['1.0.0'], { deprecated: 'Old.' }),
    0,
    { status: 'deprecated', reason: 'Old.' },
  ],
  ['a withdrawal', withdrawVersion, 1, { status: 'withdrawn', ...WITHDRAWAL }],
  ['an unpublished version', unpublishVersion, 1, { status: 'gone' }],
  ['an unpublished package', createStatusInterceptor(404), 1, { status: 'gone' }],
  [
    'a content change',
    ({ registry }) => registry.publish('@acme/kit', '1.0.0', buildSkillFiles({ a: 'Other.' })),
    1,
    { status: 'changed' },
  ],
  ['a 401 response', createStatusInterceptor(401), 1, { status: 'unknown' }],
])('audit after %s', async (_, changeRegistry, code, expectedPin) => {
  const fixture = await createPinnedFixture();
  changeRegistry(fixture);
  const result = await fixture.project.invoke('audit', '--json');
  expect(result.code).toBe(code);
  expect(JSON.parse(result.stdout)).toMatchObject({
    ok: code === 0,
    pins: [{ name: 'kit', package: '@acme/kit', version: '1.0.0', ...expectedPin }],
    skipped: ['local'],
  });
});

test.each([
  ['its document', withdrawVersion],
  ['410 for the tarball', createStatusInterceptor(410, /\.tgz$/)],
])(
  'an install that needs a withdrawn version fails with the reason in %s',
  async (_, changeRegistry) => {
    const fixture = await createPinnedFixture();
    changeRegistry(fixture);
    for (const args of [['install'], ['add', '@acme/kit@1.0.0']]) {
      const { stderr } = await fixture.clone({ newUser: true }).fails('withdrawn', ...args);
      expect(stderr).toMatch(/withdrawn: It leaked a key\..*\[withdrawn]/);
    }
  },
);

test('update replaces a withdrawn pin, even with an empty cache', async () => {
  const fixture = await createPinnedFixture();
  withdrawVersion(fixture);
  expect((await fixture.project.reportsFailure('audit')).stdout).toContain(
    'kit@1.0.0 is withdrawn. It leaked a key.',
  );
  for (const project of [fixture.clone({ newUser: true }), fixture.project]) {
    await project.ok('update', 'kit');
    expect(project.readVisibleSkills().deploy).toContain('New.');
    await project.ok('audit');
  }
});

test('at the root of a monorepo, audit checks the pins of every package', async () => {
  const fixture = await createPinnedFixture();
  await fixture.project.ok('remove', 'kit');
  await fixture.project.at('apps/web').ok('add', '--here', '@acme/kit@1.0.0');
  withdrawVersion(fixture);
  expect((await fixture.project.reportsFailure('audit')).stdout).toContain(
    '1.0.0 in apps/web is withdrawn',
  );
});

test('if only a withdrawn version matches the range, update reports it and suggests add', async () => {
  const fixture = await createPinnedFixture();
  await fixture.project.ok('add', '@acme/kit@<1.0.1');
  withdrawVersion(fixture);
  const { stderr } = await fixture.project.fails('no-matching-version', 'update', '@acme/kit');
  expect(stderr).toMatch(/was withdrawn.*skillyard add @acme\/kit/s);
  await fixture.project.ok('add', '@acme/kit');
  expect(fixture.project.readJson('skillyard.lock').extensions['@acme/kit'].version).toBe('1.0.1');
});
