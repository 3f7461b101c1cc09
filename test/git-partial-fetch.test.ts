import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { buildSkillMarkdown } from './support/archive.ts';
import { startGitServer } from './support/git-server.ts';
import { createSandbox, createTempDirectory } from './support/sandbox.ts';
import { createUpstream, getCommandError, startSite } from './support/upstream.ts';

const FILTER_SETTINGS = { 'uploadpack.allowFilter': true };
/** Random bytes are incompressible, so the transfer size identifies which files were sent. */
const [REQUIRED_FILE_BYTES, UNUSED_FILE_BYTES] = [300_000, 2_000_000];
const [font, table] = [randomBytes(REQUIRED_FILE_BYTES), randomBytes(REQUIRED_FILE_BYTES)];
const marketplace = {
  plugins: ['web', 'art'].map((name) => ({ name, source: `./plugins/${name}` })),
};
const FILES = {
  LICENSE: 'Use it freely.',
  '.claude-plugin/marketplace.json': JSON.stringify(marketplace),
  'plugins/web/.claude-plugin/plugin.json': '{"name":"web"}',
  'plugins/web/commands/ship.md': '---\ndescription: Ships.\n---\nShip it.\n',
  'plugins/web/skills/lint/SKILL.md': buildSkillMarkdown(
    'lint',
    'Read ../../../../docs/rules.md first.',
  ),
  'plugins/web/skills/lint/LICENSE': 'Use this skill freely.',
  'plugins/web/skills/lint/font.bin': font,
  'plugins/art/skills/draw/SKILL.md': buildSkillMarkdown('draw'),
  'docs/rules.md': 'The numbers are in [a table](../data/table.bin).',
  'data/table.bin': table,
  'site/video.bin': randomBytes(UNUSED_FILE_BYTES),
};
const createSmallFiles = (directory) =>
  Object.fromEntries(
    Array.from({ length: 40 }, (_, index) => [
      `${directory}/${index}.bin`,
      randomBytes(UNUSED_FILE_BYTES / 40),
    ]),
  );

async function createGitServerFixture(settings, extraFiles = {}) {
  const fixture = await createSandbox();
  const kit = createUpstream(fixture, 'acme/kit', { ...FILES, ...extraFiles });
  const server = await startGitServer(fixture, settings);
  const project = fixture.project.withEnv({ TMPDIR: createTempDirectory() });
  return { ...fixture, project, kit, server, spec: `git+${server.url}/acme/kit` };
}

function expectLintSkillInstalled(project) {
  const directory = project.path('.claude/skills/lint');
  expect(readFileSync(join(directory, 'font.bin')).equals(font)).toBe(true);
  expect(readFileSync(join(directory, '_shared/data/table.bin')).equals(table)).toBe(true);
}

function expectOnlyRequiredFilesSent(server) {
  const { bytes } = server.takeSent();
  expect(bytes).toBeGreaterThan(2 * REQUIRED_FILE_BYTES);
  expect(bytes).toBeLessThan(3 * REQUIRED_FILE_BYTES);
}

describe.each([
  ['one skill', (spec) => [`${spec}#path:plugins/web/skills/lint`], createSmallFiles('site')],
  ['a subdirectory', (spec) => [`${spec}#path:plugins/web`], createSmallFiles('site')],
  ['a web page', (spec) => [`${spec.slice(4)}/-/tree/main/plugins/web`], createSmallFiles('site')],
  ['a plugin', (spec) => [spec, '--plugin', 'web'], createSmallFiles('plugins/art/skills/draw')],
  ['a complete repository', (spec) => [spec], {}],
  ['a short commit id', (spec, { first }) => [`${spec}#${first.slice(0, 8)}`], {}],
])('%s', (_, getArguments, extraFiles) => {
  test('transfers only the required files in add, restore, outdated and update', async () => {
    const { project, clone, kit, server, spec } = await createGitServerFixture(
      FILTER_SETTINGS,
      extraFiles,
    );
    await project.ok('add', ...getArguments(spec, kit));
    expectOnlyRequiredFilesSent(server);
    expectLintSkillInstalled(project);

    const teammate = clone({ newUser: true });
    await teammate.ok('install', '--frozen');
    expectOnlyRequiredFilesSent(server);
    expectLintSkillInstalled(teammate);

    kit.commit({ 'plugins/web/skills/lint/new.md': 'New' });
    await project.run('outdated');
    expect(server.takeSent().bytes).toBeLessThan(3 * REQUIRED_FILE_BYTES);
    await project.ok('update', '--yes');
    expect(server.takeSent().bytes).toBeLessThan(UNUSED_FILE_BYTES);
    expectLintSkillInstalled(project);
    expect(readdirSync(project.env.TMPDIR)).toEqual([]);
  });
});

test("a marketplace's git-subdir entry transfers only that directory", async () => {
  const fixture = await createGitServerFixture(FILTER_SETTINGS, createSmallFiles('site'));
  const source = {
    source: 'git-subdir',
    url: `${fixture.server.url}/acme/kit`,
    path: 'plugins/web',
  };
  const entries = JSON.stringify({ plugins: [{ name: 'web', source }] });
  const marketplaceRepository = createUpstream(fixture, 'market', {
    '.claude-plugin/marketplace.json': entries,
  });
  await fixture.project.ok('add', marketplaceRepository.spec, '--plugin', 'web');
  expectOnlyRequiredFilesSent(fixture.server);
  expectLintSkillInstalled(fixture.project);
});

test('a local repository is also filtered', async () => {
  const { project, kit, base } = await createGitServerFixture({}, createSmallFiles('site'));
  const packfilePath = join(base, 'received');
  await project
    .withEnv({ GIT_TRACE_PACKFILE: packfilePath })
    .ok('add', `${kit.spec}#path:plugins/web`);
  expect(statSync(packfilePath).size).toBeGreaterThan(2 * REQUIRED_FILE_BYTES);
  expect(statSync(packfilePath).size).toBeLessThan(3 * REQUIRED_FILE_BYTES);
  expectLintSkillInstalled(project);
});

test.each([
  ['a server without filters', {}, {}],
  ['a server that rejects the filter', { ...FILTER_SETTINGS, 'uploadpackfilter.allow': false }, {}],
  ['a server that cannot send a blob by id', FILTER_SETTINGS, { 'protocol.version': 0 }],
  ['a git that checks objects strictly', FILTER_SETTINGS, { 'transfer.fsckObjects': true }],
])('%s produces the same lockfile', async (_, settings, clientConfig) => {
  const fixture = await createGitServerFixture(settings);
  const filteringServer = await startGitServer(fixture, FILTER_SETTINGS);
  for (const suffix of ['', '#path:plugins/web']) {
    const [baselineClone, configuredClone] = [
      fixture.clone({ newUser: true }),
      fixture.clone({ newUser: true }),
    ];
    for (const [key, value] of Object.entries(clientConfig))
      configuredClone.git('config', '--global', key, `${value}`);
    await baselineClone.ok('add', `git+${filteringServer.url}/acme/kit${suffix}`);
    await configuredClone.ok('add', fixture.spec + suffix);
    expect(configuredClone.read('skillyard.lock')).toBe(
      baselineClone.read('skillyard.lock').replaceAll(filteringServer.url, fixture.server.url),
    );
    expectLintSkillInstalled(configuredClone);
  }
});

test('a git without --filter support fetches the complete commit', async () => {
  const { project, home, server, spec } = await createGitServerFixture(FILTER_SETTINGS);
  const rejectFilterScript = `case "$*" in *--filter=*) echo "error: unknown option \\\`filter'" >&2; exit 129;; esac`;
  const data = `#!/bin/sh\n${rejectFilterScript}\nPATH="${project.env.PATH}" exec git "$@"\n`;
  home.write({ 'bin/git': { data, mode: 0o755 } });
  await project.withEnv({ PATH: home.path('bin') }).ok('add', `${spec}#path:plugins/web`);
  expect(server.takeSent().bytes).toBeGreaterThan(UNUSED_FILE_BYTES);
  expectLintSkillInstalled(project);
});

test('a commit is fetched by its short id over the dumb HTTP protocol', async () => {
  const { project, kit } = await createGitServerFixture({});
  kit.git('update-server-info');
  const site = await startSite(({ url }, response) => {
    const path = url.replace('/kit', '').split('?')[0];
    response.writeHead(kit.exists(path) ? 200 : 404);
    response.end(kit.exists(path) ? readFileSync(kit.path(path)) : '');
  });
  await project.ok('add', `${site}/kit.git#${kit.first.slice(0, 8)}`);
  expectLintSkillInstalled(project);
});

test('files are fetched in batches, even when each references the next', async () => {
  const linkedFiles = Array.from({ length: 30 }, (_, index) => [
    `notes/${index}.md`,
    `[On](${index + 1}.md)`,
  ]);
  const { project, server, spec } = await createGitServerFixture(FILTER_SETTINGS, {
    ...Object.fromEntries(linkedFiles),
    ...createSmallFiles('skills/long'),
    'skills/long/SKILL.md': buildSkillMarkdown('long', 'Start at ../../notes/0.md'),
  });
  await project.ok('add', `${spec}#path:skills/long`);
  expect(project.read('.claude/skills/long/_shared/notes/29.md')).toBe('[On](30.md)');
  expect(server.takeSent().packs).toBeLessThanOrEqual(6);
});

test('a collection of small files requires one request, regardless of other files', async () => {
  const fixture = await createGitServerFixture(FILTER_SETTINGS);
  createUpstream(fixture, 'small', {
    'skills/a/SKILL.md': buildSkillMarkdown('a'),
    'film.bin': randomBytes(UNUSED_FILE_BYTES),
  });
  await fixture.project.ok('add', `git+${fixture.server.url}/small`);
  const { packs, bytes } = fixture.server.takeSent();
  expect([packs, bytes < REQUIRED_FILE_BYTES]).toEqual([1, true]);
});

test.each([
  ['plugins/web/skills/lint', 'Use this skill freely.'],
  ['plugins/art/skills/draw', 'Use it freely.'],
  ['plugins/art', 'Use it freely.'],
])('%s is vendored with the nearest license', async (directory, license) => {
  const { project, spec } = await createGitServerFixture(FILTER_SETTINGS);
  await project.ok('add', `${spec}#path:${directory}`);
  await project.ok('vendor');
  const paths = project.git('ls-files', '--others', '--exclude-standard').split('\n');
  const licenseTexts = paths.filter((path) => path.endsWith('LICENSE')).map(project.read);
  expect([...new Set(licenseTexts)]).toEqual([license]);
});

test('add reuses the objects that info fetched, and git makes no request offline', async () => {
  const { project, clone, server, spec } = await createGitServerFixture(FILTER_SETTINGS);
  await project.ok('info', spec);
  expectOnlyRequiredFilesSent(server);
  const { requests } = server;
  expect(await getCommandError(project, 'add', spec, '--offline')).toMatchObject({
    code: 'not-cached',
  });
  expect(server.requests).toBe(requests);

  await project.ok('add', spec);
  expect(server.takeSent().packs).toBe(0);
  const requestCountAfterAdd = server.requests;
  const teammate = clone();
  await teammate.ok('install', '--offline');
  expectLintSkillInstalled(teammate);
  expect(server.requests).toBe(requestCountAfterAdd);
});

test('a cached preview of one directory is not used for another directory or the complete repository', async () => {
  const { project, server, spec } = await createGitServerFixture(FILTER_SETTINGS);
  for (const suffix of ['#path:plugins/web', '']) {
    await project.ok('info', `${spec}#path:plugins/art`);
    await project.ok('add', `kit@${spec}${suffix}`);
    expectOnlyRequiredFilesSent(server);
    expectLintSkillInstalled(project);
  }
});

test('SIGKILL between two requests leaves no temporary files, and the next run succeeds', async () => {
  const { project, server, spec } = await createGitServerFixture(FILTER_SETTINGS);
  server.onPack = () => server.packs.length === 2 && new Promise(() => {});
  const childRun = project.run('info', spec);
  await vi.waitUntil(() => server.packs.length === 2, 30_000);
  childRun.child.kill('SIGKILL');
  await vi.waitUntil(() => readdirSync(project.env.TMPDIR).length === 0, 30_000);
  await project.ok('add', spec);
  expectLintSkillInstalled(project);
});
