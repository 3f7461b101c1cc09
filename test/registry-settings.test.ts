import { describe, expect, test } from 'vitest';
import { buildSkillFiles } from './support/archive.ts';
import {
  createWorkspaceWithRegistries,
  formatAuthTokenLine,
  formatScopeRegistryLine,
  formatVariable,
} from './support/registry-settings.ts';
import { getCommandError } from './support/upstream.ts';

/** Formats the same scope mapping for each tool's configuration file. */
const MAPPING_FORMATTERS = {
  '.npmrc': formatScopeRegistryLine,
  'pnpm-workspace.yaml': ({ url }) => `packages: [apps/*]\nregistries:\n  "@corp": ${url}\n`,
  '.yarnrc.yml': ({ url }) => `npmScopes:\n  corp:\n    npmRegistryServer: "${url}"\n`,
  '.yarnrc': ({ url }) => `"@corp:registry" "${url}"\n`,
  'bunfig.toml': ({ url }) => `[install.scopes]\n"@corp" = "${url}"\n`,
};

/** Makes `registry` accept publish and search requests. */
function acceptPublishAndSearch(registry) {
  registry.intercept = ({ method, url }, response) =>
    (method === 'PUT' || url.includes('/search')) && response.end('{"skills":[]}');
}

test.each([
  ['.', '.'],
  ['.', 'apps/web'],
  ['apps/web', 'apps/web/skills'],
])(
  "with the manifest in %s, every command in %s uses the root's .npmrc",
  async (manifestDirectory, cwd) => {
    const { project, member, home, registry, a, write, takeRequests } =
      await createWorkspaceWithRegistries();
    // Without `.git`, only the workspace configuration identifies the root.
    project.remove('.git');
    [a, registry].forEach(acceptPublishAndSearch);
    write({
      '.npmrc': formatScopeRegistryLine(a),
      '~/.npmrc': formatAuthTokenLine(a, 'mine'),
      [`${manifestDirectory}/skillyard.json`]: '{}',
    });
    member.write(buildSkillFiles({ web: 'Build.' }));
    for (const args of [
      ['add', '@corp/kit'],
      ['install'],
      ['update'],
      ['outdated'],
      ['publish', member.root],
    ]) {
      await project.at(cwd).ok(...args);
      expect(takeRequests().asked, args[0]).toEqual(['a Bearer mine']);
      if (args[0] !== 'add') continue;
      home.remove('.skillyard');
      project.remove(`${manifestDirectory}/.skillyard`);
    }
    await project.at(cwd).ok('search', 'kit');
    expect(takeRequests().asked).toEqual(['default', 'a Bearer mine']);
  },
);

test('a scope mapped only in a file that npm ignores is not requested from the default registry', async () => {
  const { project, member, a, write, takeRequests } = await createWorkspaceWithRegistries();
  acceptPublishAndSearch(a);
  write({ 'apps/web/.npmrc': formatScopeRegistryLine(a) });
  expect(await getCommandError(member, 'add', '@corp/kit')).toMatchObject({
    code: 'registry-conflict',
    hint: expect.stringContaining(`@corp:registry=${a.url}`),
  });
  write({ 'skillyard.json': '{"extensions":{"@corp/kit":"*"}}' });
  await member.ok('install', '--dry-run');
  write({
    '.npmrc': `${formatScopeRegistryLine(a)}access=public`,
    'tools/package.json': '{"name":"@corp/tools","version":"1.0.0"}',
  });
  project.at('tools').write(buildSkillFiles({ tools: 'Build.' }));
  expect(await project.at('tools').json('publish')).toMatchObject({
    registry: a.url,
    access: null,
  });
  expect(takeRequests().asked).toEqual(['a']);
});

test("publish uses Yarn's npmPublishRegistry, and add does not", async () => {
  const { member, a, b, write, takeRequests } = await createWorkspaceWithRegistries();
  acceptPublishAndSearch(b);
  write({
    '.yarnrc.yml': `${MAPPING_FORMATTERS['.yarnrc.yml'](a)}npmPublishRegistry: ${b.url}\nnpmAuthToken: ours`,
  });
  member.write(buildSkillFiles({ web: 'Build.' }));
  await member.ok('publish');
  expect(takeRequests().asked).toEqual(['b Bearer ours']);
  await member.ok('add', '@corp/kit');
  expect(takeRequests().asked).toEqual(['a Bearer ours']);
});

describe.each(Object.entries(MAPPING_FORMATTERS))('%s', (name, formatToolMapping) => {
  test('applies without a package manager, including with a BOM, CRLF or no-break spaces', async () => {
    const { member, a, write, takeRequests } = await createWorkspaceWithRegistries();
    const text = formatToolMapping(a);
    for (const fileContent of [
      text,
      `\ufeff# ours\n${text}`.replaceAll('\n', ' \r\n'),
      text.replaceAll(' ', '\u00a0'),
    ]) {
      write({ [name]: fileContent, 'package.json': '<<<<<<< HEAD' });
      await member.ok('add', '@corp/kit', '--dry-run');
      expect(takeRequests().asked).toEqual(['a']);
    }
  });

  test('blocks the request if it is invalid or reads the registry from a variable', async () => {
    const { project, a, write, takeRequests } = await createWorkspaceWithRegistries();
    for (const [fileContent, code] of [
      [Buffer.from(formatToolMapping(a), 'utf16le'), 'bad-npmrc'],
      [formatToolMapping({ url: '[" "private-token' }), 'bad-npmrc'],
      [formatToolMapping({ url: formatVariable('WHERE') }), 'untrusted-npmrc'],
    ]) {
      write({ [name]: fileContent });
      const error = await getCommandError(project.withEnv({ WHERE: a.url }), 'add', '@corp/kit');
      expect(error).toMatchObject({ code, message: expect.stringContaining(name) });
      if (name !== '.npmrc') expect(JSON.stringify(error)).not.toContain('private-token');
    }
    expect(takeRequests().asked).toEqual([]);
  });

  test("requires consent to override the user's mapping", async () => {
    const { project, a, b, write, takeRequests } = await createWorkspaceWithRegistries();
    write({ [name]: formatToolMapping(b), '~/.npmrc': formatScopeRegistryLine(a) });
    const { code, message } = await getCommandError(project, 'add', '@corp/kit');
    expect(code).toBe('consent-required');
    for (const expectedText of [name, a.url, b.url]) expect(message).toContain(expectedText);
    expect(takeRequests().asked).toEqual([]);
  });
});

test('conflicting mappings of two tools block only that scope, until a package manager is detected', async () => {
  const { project, registry, a, b, write, takeRequests } = await createWorkspaceWithRegistries();
  registry.publish('other', '1.0.0', buildSkillFiles({ notes: 'Write.' }));
  write({
    '.npmrc': formatScopeRegistryLine(a),
    'bunfig.toml': MAPPING_FORMATTERS['bunfig.toml'](b),
  });
  expect(await getCommandError(project, 'add', '@corp/kit')).toMatchObject({
    code: 'registry-conflict',
    details: [
      `${project.path('.npmrc')} says ${a.url}`,
      `${project.path('bunfig.toml')} says ${b.url}`,
    ],
  });
  await project.ok('add', 'other');
  write({ 'bun.lock': '' });
  await project.ok('add', '@corp/kit');
  expect(takeRequests().asked).toEqual(['b']);
});

test("the user's default registry for one tool does not apply to a project of another tool", async () => {
  const { project, a, write, takeRequests } = await createWorkspaceWithRegistries();
  write({ '~/.bunfig.toml': `install.registry = "${a.url}"` });
  expect((await getCommandError(project, 'add', '@corp/kit')).code).toBe('registry-conflict');
  write({ 'yarn.lock': '' });
  await project.ok('add', '@corp/kit');
  expect(takeRequests().asked).toEqual(['default']);
});

test('a minimum release age rejects a requested newer version, preserves a pin, and does not override the policy', async () => {
  const { project, home, write } = await createWorkspaceWithRegistries();
  write({ '~/.npmrc': 'min-release-age=7' });
  expect(await getCommandError(project, 'add', '@corp/kit@1.2.0')).toMatchObject({
    code: 'no-matching-version',
    message: expect.stringContaining(home.path('.npmrc')),
  });
  const { stdout, stderr } = await project.ok('add', '@corp/kit', '--dry-run');
  expect(stdout + stderr).toContain('Skipped @corp/kit@1.2.0');

  write({
    '~/.npmrc': 'min-release-age=0',
    'skillyard.json': '{"policy":{"minimumReleaseAge":2}}',
  });
  await project.ok('add', '@corp/kit');
  write({ '~/.npmrc': 'min-release-age=7' });
  await project.ok('update');
  expect(project.readJson('skillyard.lock').extensions['@corp/kit'].version).toBe('1.1.0');

  write({ '~/.npmrc': 'min-release-age=a week' });
  expect((await getCommandError(project, 'update')).code).toBe('bad-npmrc');
});

test.each(['@corp', '@corp/*', '@corp/kit', '*'])(
  'a policy restricts %s to its registry',
  async (pattern) => {
    const { project, a, b, write, takeRequests } = await createWorkspaceWithRegistries();
    const registries = { '*': b.url, [pattern]: a.url.slice(0, -1) };
    write({ 'skillyard.json': JSON.stringify({ policy: { registries } }) });
    expect((await getCommandError(project, 'add', 'alias@npm:@corp/kit')).code).toBe(
      'registry-not-allowed',
    );
    expect(takeRequests().asked).toEqual([]);
    write({ '.npmrc': formatScopeRegistryLine(a) });
    await project.ok('add', 'alias@npm:@corp/kit');
    await project.ok('check');

    write({ '.npmrc': formatScopeRegistryLine(b) });
    const projectWithConsent = project.withEnv({ SKILLYARD_TRUST: `@corp=${b.url}` });
    for (const args of [['install'], ['install', '--frozen'], ['update'], ['check']]) {
      const { stdout } = await (args[0] === 'check'
        ? projectWithConsent.failsCheck(['registry-not-allowed'], '--json')
        : projectWithConsent.fails('registry-not-allowed', ...args, '--json'));
      for (const host of [a.host, b.host]) expect(stdout).toContain(host);
    }
    expect(takeRequests().asked).toEqual(['a']);
    await project.ok('remove', 'alias');
  },
);
