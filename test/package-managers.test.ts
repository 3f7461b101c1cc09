import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  createWorkspaceWithRegistries,
  formatAuthTokenLine,
  formatScopeRegistryLine,
  formatVariable,
  getDateDaysAgo,
} from './support/registry-settings.ts';
import { createTempDirectory, runProgram } from './support/sandbox.ts';

/**
 * A node_modules directory with the real package managers, which are too large to be dependencies.
 * See .ci/run.
 */
const managersDirectory = process.env.SKILLYARD_TEST_MANAGERS;

const createNodeCommand = (path, ...args) => [
  process.execPath,
  join(managersDirectory, path),
  ...args,
];
/** With install scripts disabled, a native binary stays in its platform-specific package. */
const findNativeBinary = (scope, path) =>
  readdirSync(join(managersDirectory, scope))
    .map((name) => join(managersDirectory, scope, name, path))
    .find(existsSync);

const createPnpmWorkspaceFile = (text = '') => ({
  'pnpm-workspace.yaml': `packages: [apps/*]\n${text}`,
});
const formatPnpmScope = ({ url }) => `registries:\n  "@corp": ${url}\n`;
const formatYarnScope = ({ url }, extraText = '') =>
  `npmScopes:\n  corp:\n    npmRegistryServer: ${url}\n${extraText}`;
const formatYarn1Scope = ({ url }) => `"@corp:registry" "${url}"\n`;
const formatBunScope = (value) => `[install.scopes]\ncorp = ${value}\n`;
const PNPM_CONFIG_DIRECTORY = '~/.config/pnpm';
const BASIC_AUTHORIZATION = `Basic ${btoa('ann:secret')}`;
const WEEK_IN_MINUTES = 7 * 24 * 60;

const createNpmManager = (alias, version) => ({
  packageJson: { packageManager: `npm@${version}` },
  getCommand: () => createNodeCommand(`${alias}/bin/npm-cli.js`, 'install', '--no-audit'),
  cases: [
    [
      "the root's .npmrc overrides a member's",
      ({ a, b }) => ({
        '.npmrc': formatScopeRegistryLine(a),
        'apps/web/.npmrc': formatScopeRegistryLine(b),
        '~/.npmrc': formatAuthTokenLine(a, 'mine'),
      }),
      'a Bearer mine',
    ],
    [
      "the root's .npmrc overrides other tools' files",
      ({ a, b }) => ({
        '.npmrc': formatScopeRegistryLine(a),
        '.yarnrc.yml': formatYarnScope(b),
        'bunfig.toml': formatBunScope(`"${b.url}"`),
      }),
      'a',
    ],
    [
      'userconfig may start with ~',
      ({ a, registry }) => ({ '~/x': `registry=${registry.url}\n${formatScopeRegistryLine(a)}` }),
      'a',
      { env: { npm_config_userconfig: '~/x' } },
    ],
    [
      "the user's prefix locates the global npmrc",
      ({ a }) => ({
        '~/.npmrc': 'prefix=~/tools',
        '~/tools/etc/npmrc': formatScopeRegistryLine(a),
      }),
      'a',
      { env: { npm_config_globalconfig: undefined } },
    ],
    [
      "the user's globalconfig names a file that ~/.npmrc beats",
      ({ a }) => ({
        '~/.npmrc': `globalconfig=${formatVariable('HOME')}/g\n${formatAuthTokenLine(a, 'mine')}`,
        '~/g': formatScopeRegistryLine(a) + formatAuthTokenLine(a, 'system'),
      }),
      'a Bearer mine',
      { env: { npm_config_globalconfig: undefined } },
    ],
    [
      'min-release-age is in days',
      () => ({ '~/.npmrc': 'min-release-age=7' }),
      'default',
      { version: '1.0.0' },
    ],
    [
      'before overrides an age in the same file',
      () => ({ '.npmrc': `min-release-age=7\nbefore=${getDateDaysAgo(2).toISOString()}` }),
      'default',
      { version: '1.1.0' },
    ],
    [
      "a project's age overrides the user's before",
      () => ({
        '.npmrc': 'min-release-age=0',
        '~/.npmrc': `before=${getDateDaysAgo(9).toISOString()}`,
      }),
      'default',
      { version: '1.2.0' },
    ],
    [
      'a pattern is exempt from the age',
      () => ({ '.npmrc': 'min-release-age=7\nmin-release-age-exclude[]=@corp/*' }),
      'default',
      { version: '1.2.0' },
    ],
  ],
});

/**
 * Each case is a title, its files, the expected registry and credential, and an optional version
 * and environment.
 */
const MANAGERS = {
  'npm 11': createNpmManager('npm11', '11.21.3'),
  'npm 12': createNpmManager('npm12', '12.2.3'),
  'pnpm 10': {
    packageJson: { packageManager: 'pnpm@10.34.11' },
    getFiles: () => createPnpmWorkspaceFile(),
    getCommand: () => createNodeCommand('pnpm10/bin/pnpm.cjs', 'add'),
    cases: [
      [
        'pnpm-workspace.yaml overrides .npmrc',
        ({ a, b }) => ({
          ...createPnpmWorkspaceFile(formatPnpmScope(a)),
          '.npmrc': formatScopeRegistryLine(b),
        }),
        'a',
      ],
      [
        "a member's .npmrc overrides the root's",
        ({ a, b }) => ({
          'apps/web/.npmrc': formatScopeRegistryLine(a),
          '.npmrc': formatScopeRegistryLine(b),
        }),
        'a',
      ],
      [
        'the global rc has lower priority than ~/.npmrc',
        ({ a, b }) => ({
          [`${PNPM_CONFIG_DIRECTORY}/rc`]:
            formatScopeRegistryLine(b) + formatAuthTokenLine(a, 'rc'),
          '~/.npmrc': formatScopeRegistryLine(a),
        }),
        'a Bearer rc',
      ],
      [
        '.npmrc sets an age in minutes',
        () => ({ '.npmrc': `minimum-release-age=${WEEK_IN_MINUTES}` }),
        'default',
        { version: '1.0.0' },
      ],
    ],
  },
  'pnpm 12': {
    getFiles: () => ({ ...createPnpmWorkspaceFile(), 'pnpm-lock.yaml': '' }),
    getCommand: () => [findNativeBinary('@pnpm', 'pnpm'), 'add'],
    cases: [
      [
        'auth.ini overrides ~/.npmrc',
        ({ a }) => ({
          ...createPnpmWorkspaceFile(formatPnpmScope(a)),
          [`${PNPM_CONFIG_DIRECTORY}/auth.ini`]: formatAuthTokenLine(a, 'ini'),
          '~/.npmrc': formatAuthTokenLine(a, 'npmrc'),
        }),
        'a Bearer ini',
      ],
      [
        'a registry lists its scopes',
        ({ a, b }) => ({
          ...createPnpmWorkspaceFile(`registries:\n  ${a.url}:\n    scopes: ["@corp"]`),
          '.npmrc': formatScopeRegistryLine(b),
        }),
        'a',
      ],
      [
        'a workspace includes a file',
        ({ a }) => ({
          ...createPnpmWorkspaceFile('include:\n  ./more.yaml: "*"'),
          'more.yaml': formatPnpmScope(a),
        }),
        'a',
      ],
      [
        "config.yaml overrides the project's .npmrc",
        ({ a, b }) => ({
          [`${PNPM_CONFIG_DIRECTORY}/config.yaml`]: formatPnpmScope(a),
          '.npmrc': formatScopeRegistryLine(b),
        }),
        'a',
      ],
      [
        "a login maps its scope, and has the scope's token",
        ({ a }) => ({
          [`${PNPM_CONFIG_DIRECTORY}/config.yaml`]: `_auth:\n  ${a.url}:\n    "@": {authToken: all}\n    "@corp": {authToken: ours}`,
        }),
        'a Bearer ours',
      ],
      [
        "~/.npmrc overrides a login's mapping",
        ({ a, b }) => ({
          [`${PNPM_CONFIG_DIRECTORY}/config.yaml`]: `_auth:\n  ${b.url}:\n    "@corp": {authToken: ours}`,
          '~/.npmrc': formatScopeRegistryLine(a),
        }),
        'a',
      ],
      [
        'the age is in minutes',
        () => createPnpmWorkspaceFile(`minimumReleaseAge: ${WEEK_IN_MINUTES}`),
        'default',
        { version: '1.0.0' },
      ],
      [
        'one version is exempt from the age',
        () =>
          createPnpmWorkspaceFile(
            `minimumReleaseAge: ${WEEK_IN_MINUTES}\nminimumReleaseAgeExclude: ["@corp/kit@1.1.0"]`,
          ),
        'default',
        { version: '1.1.0' },
      ],
    ],
  },
  'Yarn 1': {
    getFiles: ({ registry }) => ({
      'yarn.lock': '# yarn lockfile v1\n',
      '~/.yarnrc': `registry "${registry.url}"\ndisable-self-update-check true\n`,
    }),
    // When run as root, Yarn 1 stores its cache outside the home directory.
    getEnv: () => ({ YARN_CACHE_FOLDER: createTempDirectory() }),
    getCommand: () => createNodeCommand('yarn1/bin/yarn.js', 'add'),
    cases: [
      [
        '.yarnrc maps a scope, and .npmrc has its token',
        ({ a }) => ({
          '.yarnrc': `--add.exact true\n${formatYarn1Scope(a)}`,
          '~/.npmrc': formatAuthTokenLine(a, 'mine'),
        }),
        'a Bearer mine',
      ],
      [
        '~/.npmrc overrides .yarnrc',
        ({ a, b }) => ({ '.yarnrc': formatYarn1Scope(b), '~/.npmrc': formatScopeRegistryLine(a) }),
        'a',
      ],
      [
        "a member's .npmrc overrides the root's",
        ({ a, b }) => ({
          'apps/web/.npmrc': formatScopeRegistryLine(a),
          '.npmrc': formatScopeRegistryLine(b),
        }),
        'a',
      ],
    ],
  },
  'Yarn 4': {
    getFiles: () => ({ 'yarn.lock': '' }),
    getEnv: ({ registry }) => ({
      YARN_NPM_REGISTRY_SERVER: registry.url,
      YARN_UNSAFE_HTTP_WHITELIST: '127.0.0.1',
      YARN_ENABLE_TELEMETRY: '0',
    }),
    getCommand: () => createNodeCommand('@yarnpkg/cli-dist/bin/yarn.js', 'add'),
    cases: [
      [
        'a scope has its token, and .npmrc is ignored',
        ({ a, b }) => ({
          '.yarnrc.yml': formatYarnScope(a, '    npmAuthToken: 1e5\nnpmAuthToken: top'),
          '.npmrc': formatScopeRegistryLine(b) + formatAuthTokenLine(a, 'npmrc'),
        }),
        'a Bearer 1e5',
      ],
      [
        "a member's file overrides the root's",
        ({ a, b }) => ({
          'apps/web/.yarnrc.yml': formatYarnScope(a),
          '.yarnrc.yml': formatYarnScope(b),
        }),
        'a',
      ],
      [
        'a file in an ancestor directory applies',
        ({ a }) => ({ '../.yarnrc.yml': formatYarnScope(a) }),
        'a',
      ],
      [
        "the user's npmRegistries has a password",
        ({ a }) => ({
          '.yarnrc.yml': formatYarnScope(a),
          '~/.yarnrc.yml': `npmAuthToken: top\nnpmRegistries:\n  //${a.host}:\n    npmAuthIdent: "ann:${formatVariable('UNSET:-secret')}"`,
        }),
        `a ${BASIC_AUTHORIZATION}`,
      ],
      [
        'the top-level token applies to a scope without a token',
        ({ a }) => ({ '~/.yarnrc.yml': formatYarnScope(a, 'npmAuthToken: top') }),
        'a Bearer top',
      ],
      [
        'the age has a unit',
        () => ({ '.yarnrc.yml': 'npmMinimalAgeGate: 1w' }),
        'default',
        { version: '1.0.0' },
      ],
      [
        'a scope has its own age',
        ({ a }) => ({
          '.yarnrc.yml': formatYarnScope(a, '    npmMinimalAgeGate: 10\nnpmMinimalAgeGate: 1w'),
        }),
        'a',
        { version: '1.2.0' },
      ],
    ],
  },
  Bun: {
    packageJson: { packageManager: 'bun@1.5.0' },
    getCommand: () => [findNativeBinary('@oven', 'bin/bun'), 'add'],
    cases: [
      [
        'bunfig.toml overrides .npmrc, which has the token',
        ({ a, b }) => ({
          'bunfig.toml': formatBunScope(`"${a.url}"`),
          '.npmrc': formatScopeRegistryLine(b),
          '~/.npmrc': formatAuthTokenLine(a, 'mine'),
        }),
        'a Bearer mine',
      ],
      [
        "the global file overrides the project's .npmrc",
        ({ a, b }) => ({
          '~/.bunfig.toml': formatBunScope(`{ url = "${a.url}", token = "$SECRET" }`),
          '.npmrc': formatScopeRegistryLine(b),
        }),
        'a Bearer secret',
        { env: { SECRET: 'secret' } },
      ],
      [
        'a table has a password',
        ({ a }) => ({
          'bunfig.toml': formatBunScope(
            `{ url = "${a.url}", username = "ann", password = "secret" }`,
          ),
        }),
        `a ${BASIC_AUTHORIZATION}`,
      ],
      [
        'a URL has a password',
        ({ a }) => ({ 'bunfig.toml': formatBunScope(`"http://ann:secret@${a.host}/"`) }),
        `a ${BASIC_AUTHORIZATION}`,
      ],
      [
        'the default registry has a token',
        ({ a }) => ({
          '~/.bunfig.toml': `[install]\nregistry = { url = "${a.url}", token = "mine" }`,
        }),
        'a Bearer mine',
      ],
      [
        'the age is in seconds',
        () => ({ 'bunfig.toml': `[install]\nminimumReleaseAge = ${WEEK_IN_MINUTES * 60}` }),
        'default',
        { version: '1.0.0' },
      ],
    ],
  },
};

describe.each(Object.entries(MANAGERS))('in a member of a workspace of %s', (_, manager) => {
  async function expectRegistryRequest(install, getFiles, expectedRequest, { version, env } = {}) {
    const fixture = await createWorkspaceWithRegistries(manager.packageJson);
    fixture.write({ ...manager.getFiles?.(fixture), ...getFiles(fixture) });
    const { code, stdout, stderr } = await install(
      fixture.member.withEnv({ ...manager.getEnv?.(fixture), ...env }),
    );
    expect(code, stdout + stderr).toBe(0);
    expect(fixture.takeRequests()).toMatchObject({
      asked: [expectedRequest],
      ...(version && { versions: [version] }),
    });
  }

  function runPackageManager({ root, env }) {
    const [program, ...args] = manager.getCommand();
    const notifierEnv = {
      npm_config_update_notifier: 'false',
      pnpm_config_update_notifier: 'false',
    };
    return runProgram(program, [...args, '@corp/kit'], {
      cwd: root,
      env: { ...env, ...notifierEnv },
    });
  }

  for (const [title, ...caseArguments] of manager.cases) {
    test(title, () =>
      expectRegistryRequest((member) => member.invoke('add', '@corp/kit'), ...caseArguments),
    );
    test.skipIf(!managersDirectory)(`${title}, with the real package manager`, () =>
      expectRegistryRequest(runPackageManager, ...caseArguments),
    );
  }
});
