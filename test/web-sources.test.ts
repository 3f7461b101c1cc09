import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import {
  buildNpmTarball,
  buildSkillFiles,
  buildSkillMarkdown,
  buildTarball,
} from './support/archive.ts';
import { createSandbox } from './support/sandbox.ts';
import { getCommandError, startSite, startStaticSite } from './support/upstream.ts';
import { buildZip } from './support/zip.ts';

const INDEX_DIRECTORY = '/.well-known/agent-skills/';
const $schema = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';

/** Returns the pages of a site whose index lists `artifacts`, which are keyed by file name. */
function createIndexPages(artifacts, changes = {}) {
  const skills = Object.entries(artifacts).map(([url, bytes]) => ({
    name: url.split('.')[0],
    type: { md: 'skill-md', wasm: 'program' }[url.split('.')[1]] ?? 'archive',
    description: 'A skill.',
    url,
    digest: `sha256:${createHash('sha256').update(bytes).digest('hex')}`,
    ...changes,
  }));
  const pages = { ...artifacts, 'index.json': JSON.stringify({ $schema, skills }) };
  return Object.fromEntries(
    Object.entries(pages).map(([name, page]) => [INDEX_DIRECTORY + name, page]),
  );
}

test('an index installs every type of skill, pinned by digest', async () => {
  const { project, clone } = await createSandbox();
  const pages = createIndexPages({
    'a.md': buildSkillMarkdown('a'),
    'b.tar.gz': buildTarball({
      'SKILL.md': buildSkillMarkdown('b'),
      'references/x.md': 'From tar',
    }),
    'c.zip': buildZip({ 'SKILL.md': buildSkillMarkdown('c'), 'references/x.md': 'From zip' }),
    'd.wasm': '',
  });
  const site = await startStaticSite(pages);
  const { stdout, stderr } = await project.ok('add', site);
  expect(stdout + stderr).toContain('Skipped "d"');
  const teammate = clone({ newUser: true });
  await teammate.ok('install', '--frozen');
  expect(teammate.readVisibleSkills()).toEqual({
    a: buildSkillMarkdown('a'),
    b: buildSkillMarkdown('b'),
    c: buildSkillMarkdown('c'),
  });
  expect(teammate.read('.claude/skills/c/references/x.md')).toBe('From zip');

  Object.assign(pages, createIndexPages({ 'a.md': buildSkillMarkdown('a', 'New') }));
  await clone().ok('install', '--frozen', '--offline');
  const newUserClone = clone({ newUser: true });
  expect(await getCommandError(newUserClone, 'install')).toMatchObject({ code: 'source-changed' });
  await newUserClone.ok('update');
  expect(newUserClone.readVisibleSkills()).toEqual({ a: buildSkillMarkdown('a', 'New') });
});

const SKILL_A_ARTIFACTS = { 'a.md': buildSkillMarkdown('a') };
const createJsonPage = (path, value) => ({ [path]: JSON.stringify(value) });

test.each([
  [
    'a wrong digest',
    'integrity-mismatch',
    {
      ...createIndexPages(SKILL_A_ARTIFACTS),
      [`${INDEX_DIRECTORY}a.md`]: buildSkillMarkdown('a', 'Swapped'),
    },
  ],
  ['no digest', 'bad-index', createIndexPages(SKILL_A_ARTIFACTS, { digest: undefined })],
  ['a name that is a path', 'bad-index', createIndexPages(SKILL_A_ARTIFACTS, { name: '../a' })],
  ['a file URL', 'bad-index', createIndexPages(SKILL_A_ARTIFACTS, { url: 'file:///a.md' })],
  [
    'a wrapped archive',
    'bad-index',
    createIndexPages({ 'a.zip': buildZip({ 'a/SKILL.md': buildSkillMarkdown('a') }) }),
  ],
  ['an unsafe archive', 'unsafe-entry', createIndexPages({ 'a.zip': buildZip({ '../x': '' }) })],
  [
    'a later schema',
    'bad-index',
    createJsonPage(`${INDEX_DIRECTORY}index.json`, { $schema: 'v9', skills: [] }),
  ],
  [
    'version 0.1',
    'old-index',
    createJsonPage('/.well-known/skills/index.json', { skills: [{ name: 'a' }] }),
  ],
  ['HTML instead of JSON', 'not-found', { [`${INDEX_DIRECTORY}index.json`]: '<html>' }],
])('an index with %s is rejected, and nothing changes', async (_label, code, pages) => {
  const { project } = await createSandbox();
  expect(await getCommandError(project, 'add', await startStaticSite(pages))).toMatchObject({
    code,
  });
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.readVisibleSkills()).toEqual({});
});

test('an archive by URL is pinned by its bytes', async () => {
  const { project, clone } = await createSandbox();
  const createKitTarball = (body) =>
    buildNpmTarball({ name: 'kit', version: '1.0.0' }, buildSkillFiles({ a: body }));
  const pages = {
    '/kit.tgz': createKitTarball('One'),
    '/b.zip': buildZip({ 'b/SKILL.md': buildSkillMarkdown('b') }),
  };
  const site = await startStaticSite(pages);
  await project.ok('add', `${site}/kit.tgz`, `${site}/b.zip`);
  expect(project.readVisibleSkills()).toEqual({
    a: buildSkillMarkdown('a', 'One'),
    b: buildSkillMarkdown('b'),
  });
  pages['/kit.tgz'] = createKitTarball('Swapped');
  const error = await getCommandError(clone({ newUser: true }), 'install');
  expect(error.code).toBe('integrity-mismatch');
});

test("relative URLs resolve against the index's final URL after redirects", async () => {
  const { project, clone } = await createSandbox();
  const pages = createIndexPages(SKILL_A_ARTIFACTS);
  const storageSite = await startSite(({ url }, response) =>
    url === '/first'
      ? response.writeHead(307, { location: `/v2${INDEX_DIRECTORY}index.json?signed=1` }).end()
      : response
          .writeHead(url.startsWith('/v2/') ? 200 : 404)
          .end(pages[url.slice(3).split('?')[0]]),
  );
  const site = await startSite(({ url }, response) =>
    response
      .writeHead(url.endsWith('.json') ? 302 : 404, { location: `${storageSite}/first` })
      .end(),
  );
  await project.ok('add', site);
  expect(project.read('skillyard.lock')).not.toContain(storageSite);
  const teammate = clone({ newUser: true });
  await teammate.ok('install', '--frozen');
  expect(teammate.readVisibleSkills()).toEqual({ a: buildSkillMarkdown('a') });
});

test('a 403 for an absent index falls back as a 404 does', async () => {
  const { project } = await createSandbox();
  const pages = {};
  const site = await startSite(({ url }, response) =>
    response.writeHead(url in pages ? 200 : 403).end(pages[url]),
  );
  const forbiddenDetail = expect.stringContaining('403');
  expect(await getCommandError(project, 'add', site)).toMatchObject({
    code: 'not-found',
    details: [forbiddenDetail, forbiddenDetail],
  });
  for (const [path, page] of Object.entries(createIndexPages(SKILL_A_ARTIFACTS)))
    pages[path.replace('agent-', '')] = page;
  await project.ok('add', site);
  expect(project.readVisibleSkills()).toEqual({ a: buildSkillMarkdown('a') });
});
