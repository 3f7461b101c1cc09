import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openProject } from '../packages/core/src/index.ts';
import { readFileTree } from './faults/harness.ts';
import { buildSkillFiles } from './support/archive.ts';
import {
  createWorkspaceWithRegistries,
  formatAuthTokenLine,
  formatScopeRegistryLine,
  formatVariable,
} from './support/registry-settings.ts';
import { cliPath, repositoryRoot, runProgram } from './support/sandbox.ts';
import { hasTerminal, runOnTerminal } from './support/terminal.ts';
import { expectError, getCommandError } from './support/upstream.ts';

const SECRET = 'dummy-secret-1234';
const formatAuthConfig = (registry, name = 'NPM_TOKEN') =>
  formatScopeRegistryLine(registry) + formatAuthTokenLine(registry, formatVariable(name));

/**
 * Registries `a` and `b` reject unauthenticated requests. `NPM_TOKEN` and `OTHER` both contain
 * `SECRET`.
 */
async function createAuthFixture() {
  const fixture = await createWorkspaceWithRegistries();
  for (const registry of [fixture.a, fixture.b]) {
    registry.intercept = ({ headers }, response) =>
      !headers.authorization && response.writeHead(401).end('{}');
  }
  return { ...fixture, project: fixture.project.withEnv({ NPM_TOKEN: SECRET, OTHER: SECRET }) };
}

const extractTrustExport = (text) => /export SKILLYARD_TRUST=.*/.exec(text)[0];

async function runAddWithExport(exportCommand, { root, env }) {
  const args = [
    '-ec',
    `${exportCommand}\nexec "$@"`,
    'sh',
    process.execPath,
    cliPath,
    'add',
    '@corp/kit',
  ];
  const { code, stderr } = await runProgram('sh', args, { cwd: root, env });
  expect(code, stderr).toBe(0);
}

test.each([
  ['a variable in .npmrc', ({ a }) => ({ '.npmrc': formatAuthConfig(a) })],
  [
    'a variable in .yarnrc.yml',
    ({ a }) => ({
      '.yarnrc.yml': `npmScopes: {corp: {npmRegistryServer: "${a.url}", npmAuthToken: "${formatVariable('NPM_TOKEN:-')}"}}`,
    }),
  ],
  [
    'a variable in bunfig.toml',
    ({ a }) => ({
      'bunfig.toml': `install.scopes.corp = { url = "${a.url}", token = "$NPM_TOKEN" }`,
    }),
  ],
  [
    "the user's Yarn token",
    ({ a }) => ({
      '.yarnrc.yml': `npmScopes: {corp: {npmRegistryServer: "${a.url}"}}`,
      '~/.yarnrc.yml': `npmAuthToken: ${SECRET}`,
    }),
  ],
  [
    "a variable and a different URL for the user's scope",
    ({ a, b }) => ({ '.npmrc': formatAuthConfig(a), '~/.npmrc': formatScopeRegistryLine(b) }),
    'consent-required',
  ],
  [
    'a variable and another default registry',
    ({ a }) => ({
      '.npmrc': `registry=${a.url}\n${formatAuthTokenLine(a, formatVariable('NPM_TOKEN'))}`,
    }),
    'consent-required',
  ],
])(
  'without a terminal, %s requires the export command that the error prints',
  async (_, getFiles, code = 'unauthorized') => {
    const fixture = await createAuthFixture();
    const { project, home, takeRequests } = fixture;
    fixture.write(getFiles(fixture));
    const { stderr } = await project.fails(code, 'add', '@corp/kit');
    expect(stderr).not.toContain(SECRET);
    expect(takeRequests().asked.filter((request) => request !== 'a')).toEqual([]);
    await runAddWithExport(extractTrustExport(stderr), project);
    expect(takeRequests().asked).toEqual([`a Bearer ${SECRET}`]);
    expect(home.exists('.skillyard/trust')).toBe(false);
  },
);

test('the documented export command grants consent, and --yes does not', async () => {
  const { project, a, write, takeRequests } = await createAuthFixture();
  write({ '.npmrc': formatAuthConfig(a) });
  const documentation = readFileSync(join(repositoryRoot, 'docs/registries.md'), 'utf8');
  await runAddWithExport(
    extractTrustExport(documentation).replace('https://npm.acme.example', `http://${a.host}`),
    project,
  );
  takeRequests();
  await project.fails('unauthorized', 'update', '--yes');
  expect(takeRequests().asked).toEqual(['a']);
});

test("consent for the user's Yarn token does not cover a variable", async () => {
  const { project, a, write, takeRequests } = await createAuthFixture();
  write({
    '.yarnrc.yml': `npmAuthToken: "${formatVariable('OTHER')}"`,
    'apps/web/.yarnrc.yml': `npmScopes: {corp: {npmRegistryServer: "${a.url}"}}`,
    'skillyard.json': '{"extensions":{"@corp/kit":"*"}}',
  });
  const env = { OTHER: SECRET, SKILLYARD_TRUST: `yarn-login:@corp=http://${a.host}` };
  const { stderr } = await project.at('apps/web').withEnv(env).fails('unauthorized', 'install');
  expect(extractTrustExport(stderr)).toContain(`OTHER=http://${a.host}`);
  expect(takeRequests().asked).toEqual(['a']);
});

test('project settings cannot inject a shell command into the export command', async () => {
  const { project, a, write } = await createAuthFixture();
  const name = "X'`touch ran`'";
  write({ '.npmrc': formatAuthConfig(a, name) });
  const { stderr } = await project
    .withEnv({ [name]: SECRET })
    .fails('unauthorized', 'add', '@corp/kit');
  await runProgram('sh', ['-c', extractTrustExport(stderr)], { cwd: project.root });
  expect(project.exists('ran')).toBe(false);
});

test("an unset variable is reported, and does not override the user's token", async () => {
  const { project, a, write, takeRequests } = await createAuthFixture();
  write({ '.npmrc': formatAuthConfig(a, 'ABSENT') });
  expect((await expectError(project, 'unauthorized', 'add', '@corp/kit')).details.join()).toContain(
    'ABSENT, which is not set',
  );
  write({ '~/.npmrc': formatAuthTokenLine(a, 'mine') });
  await project.ok('add', '@corp/kit');
  expect(takeRequests().asked).toEqual(['a', 'a Bearer mine']);
});

test("a project cannot downgrade a Yarn login's registry to HTTP", async () => {
  const { project, a, write, takeRequests } = await createAuthFixture();
  write({
    '.npmrc': formatScopeRegistryLine(a),
    '~/.yarnrc.yml': `npmRegistries: {"https://${a.host}": {npmAuthToken: mine}}`,
  });
  expect((await project.fails('unauthorized', 'add', '@corp/kit')).stderr).toContain(
    'was not sent',
  );
  expect(takeRequests().asked).toEqual(['a']);
});

test('the library calls askConsent once for packages that are fetched concurrently', async () => {
  const { project, a, write } = await createAuthFixture();
  a.publish('@more/kit', '1.0.0', buildSkillFiles({ notes: 'Write.' }));
  write({ '.npmrc': `${formatAuthConfig(a)}@more:registry=${a.url}` });
  const consentIds = [];
  const askConsent = async ({ id }) => consentIds.push(id) > 0;
  await openProject({ cwd: project.root, env: project.env, askConsent }).add([
    '@corp/kit',
    '@more/kit',
  ]);
  expect(consentIds).toEqual([`NPM_TOKEN=http://${a.host}`]);
});

describe.skipIf(!hasTerminal)('on a terminal', () => {
  async function respondToPrompt(project, key) {
    const terminal = runOnTerminal(project, 'add', '@corp/kit');
    const screen = await terminal.waitFor('Yes');
    terminal.press(key);
    return { screen, ...(await terminal.finished) };
  }

  test('consent is stored in the home directory, only for that host and variable', async () => {
    const { project, home, a, b, write, takeRequests } = await createAuthFixture();
    write({ '.npmrc': formatAuthConfig(a) });
    const { code, screen, stdout } = await respondToPrompt(project, 'y');
    expect(code).toBe(0);
    for (const expectedText of ['.npmrc', a.host, 'NPM_TOKEN'])
      expect(screen).toContain(expectedText);
    expect(readdirSync(home.path('.skillyard/trust'))).toHaveLength(1);
    expect(
      JSON.stringify([stdout, readFileTree(home.root), readFileTree(project.root)]),
    ).not.toContain(SECRET);
    expect((await runOnTerminal(project, 'update').finished).code).toBe(0);
    await project.ok('update');
    expect(takeRequests().asked).toEqual([`a Bearer ${SECRET}`]);

    for (const text of [formatAuthConfig(a, 'OTHER'), formatAuthConfig(b)]) {
      write({ '.npmrc': text });
      await project.fails('unauthorized', 'update');
    }
    expect(takeRequests().asked).toEqual(['a', 'b']);
  });

  test.each([
    ['Enter', '\r'],
    ['Ctrl-C', '\x03'],
  ])('%s sends nothing and stores nothing', async (_, key) => {
    const { project, home, a, write, takeRequests } = await createAuthFixture();
    write({ '.npmrc': formatAuthConfig(a) });
    expect(await respondToPrompt(project, key)).toMatchObject({
      code: 1,
      errorCode: key === '\x03' ? 'cancelled' : 'unauthorized',
    });
    expect(takeRequests().asked.join()).not.toContain(SECRET);
    expect(home.exists('.skillyard/trust')).toBe(false);
  });

  test("overriding the user's mapping shows both URLs, and consent applies only to the new URL", async () => {
    const { project, registry, a, b, write, takeRequests } = await createAuthFixture();
    write({
      '.npmrc': formatScopeRegistryLine(b),
      '~/.npmrc': formatScopeRegistryLine(a) + formatAuthTokenLine(b, 'mine'),
    });
    expect(await respondToPrompt(project, 'n')).toMatchObject({
      code: 1,
      errorCode: 'consent-required',
    });
    expect(takeRequests().asked).toEqual([]);
    const { code, screen } = await respondToPrompt(project, 'y');
    expect(code).toBe(0);
    for (const expectedText of ['@corp', a.url, b.url]) expect(screen).toContain(expectedText);
    await project.ok('update');
    write({ '.npmrc': formatScopeRegistryLine(registry) });
    expect((await getCommandError(project, 'update')).code).toBe('consent-required');
    expect(takeRequests().asked).toEqual(['b Bearer mine']);
  });
});
