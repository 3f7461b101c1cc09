import { killAtStep } from '../faults/harness.ts';
import { buildSkillFiles } from '../support/archive.ts';
import { startRegistry } from '../support/npm-registry.ts';
import {
  buildCommandFiles,
  buildHookFiles,
  buildMcpServerFiles,
  buildPluginFiles,
  buildSubagentFiles,
  PLUGIN_ROOT_VARIABLE,
  prefixPaths,
} from '../support/plugin.ts';
import { formatAuthTokenLine, formatVariable } from '../support/registry-settings.ts';
import { openLibrary } from './built-library.ts';

// The commands that wrote each fixture of `fixtures/09387f8/`. The tests repeat them with the
// current build to compare what it writes. `captureFixture` turns the result into a new fixture.

const SCRIPT_FILES = { 'skills/lint/scripts/run.sh': { data: '#!/bin/sh\n', mode: 0o755 } };

export async function writeInstalledProject(sandbox) {
  const { project, registry } = sandbox;
  registry.publish('personal', '1.0.0', buildSkillFiles({ jot: 'Global.', todo: 'Global.' }));
  registry.publish('base', '1.0.0', buildSkillFiles({ format: 'Base.' }));
  registry.publish('private', '1.0.0', buildSkillFiles({ draft: 'Local.' }));
  // No component contains the store's path: substituting `<base>` would invalidate that file's
  // hash.
  const remote = { type: 'http', url: 'https://example.invalid/mcp' };
  const components = [
    buildSubagentFiles('checker'),
    buildCommandFiles('ship'),
    buildHookFiles('true'),
    buildMcpServerFiles({ remote }),
  ];
  registry.publish(
    'kit',
    '1.0.0',
    buildPluginFiles('kit', buildSkillFiles({ deploy: 'Ship.' }), ...components),
  );
  const skills = buildSkillFiles({
    lint: 'Lint.',
    todo: 'Team.',
    notes: 'Notes.',
    unused: 'Unused.',
  });
  const skillyard = { extensions: { base: '^1.0.0' } };
  registry.publish('@acme/tools', '1.0.0', { ...skills, ...SCRIPT_FILES }, { skillyard });
  const manifest = {
    $schema: './skillyard.schema.json',
    extensions: {
      '@acme/tools': { source: '^1.0.0', skills: ['lint', 'notes', 'todo'] },
      kit: { source: '^1.0.0', plugin: '.', allow: ['hooks', 'mcp'] },
    },
    agents: ['gemini', 'codex', { id: 'mine', project: 'ai', global: '.mine', copies: true }],
    resolutions: { lint: { rename: { '@acme/tools': 'style' } } },
    policy: {
      allowedSources: ['@acme', 'kit', 'base', 'private'],
      transitiveSources: ['base'],
      registries: { '@corp': 'https://registry.example.invalid/' },
      forbiddenKinds: ['lsp'],
      minimumReleaseAge: 1,
      tokenBudget: 4000,
    },
    lint: { 'no-trigger': 'off' },
    vendor: false,
    claudePlugins: true,
  };
  project.write({ 'skillyard.json': `${JSON.stringify(manifest, null, 2)}\n` });
  await project.ok('add', '-g', 'personal');
  await project.ok('install', '--yes');
  await project.ok('add', '--local', 'private');
  await project.ok('disable', '-g', 'jot');
  await project.ok('disable', 'format', 'command:ship');
  await project.ok('eject', 'notes');
}

export async function writeStdioServer({ project, registry }) {
  const local = { command: 'node', args: [`${PLUGIN_ROOT_VARIABLE}/server.cjs`] };
  registry.publish(
    'kit',
    '1.0.0',
    buildPluginFiles('kit', buildMcpServerFiles({ local }), { 'server.cjs': '' }),
  );
  project.write({ '.gemini/settings.json': '{\n  "theme": "dark"\n}\n' });
  await project.ok('add', 'kit', '--plugin', 'kit', '--allow', 'mcp');
}

export async function writeVendoredProject({ project, registry }) {
  for (const name of ['one', 'two', 'three']) {
    registry.publish(
      name,
      '1.0.0',
      buildSkillFiles({ review: `From ${name}.`, [name]: 'Unique.' }),
    );
  }
  const manifest = {
    extensions: { one: '^1.0.0', two: '^1.0.0', three: '^1.0.0' },
    resolutions: { review: { use: 'two', exclude: ['three'] } },
  };
  project.write({ 'skillyard.json': `${JSON.stringify(manifest, null, 2)}\n` });
  await project.ok('install');
  await project.ok('vendor', '--yes');
}

export async function writeAllowList(sandbox) {
  sandbox.project.write(
    prefixPaths('.agents', buildSkillFiles({ deploy: 'Ship.', review: 'Read.' })),
  );
  await openLibrary(sandbox).setEnabled(['review']);
}

/**
 * Makes the project override the user's registry for `@corp`, with a token from an environment
 * variable.
 */
export async function configureProjectRegistry({ project, home, registry }) {
  const { url } = await startRegistry();
  home.write({ '.npmrc': `registry=${url}\n@corp:registry=${url}\n` });
  const credential = formatAuthTokenLine(registry, formatVariable('CORP_TOKEN'));
  project.write({ '.npmrc': `@corp:registry=${registry.url}\n${credential}` });
  registry.publish('@corp/kit', '1.0.0', buildSkillFiles({ deploy: 'Ship.' }));
}

export async function writeConsents(sandbox) {
  await configureProjectRegistry(sandbox);
  const env = { ...sandbox.project.env, CORP_TOKEN: 'secret' };
  await openLibrary(sandbox, { env, askConsent: async () => true }).info('@corp/kit');
  sandbox.home.remove('.skillyard/plugins');
}

/** Writes the enabled states of `fixtures/09387f8/redis.json`, in a copy of the installed project. */
export async function writeRedisEnabledStates(sandbox, url) {
  const project = sandbox.project.withEnv({ SKILLYARD_REDIS_URL: url });
  await project.ok('disable', '-g', 'todo-global');
  await project.ok('disable', 'deploy', 'subagent:checker');
  const library = openLibrary(sandbox, { env: { ...project.env, SKILLYARD_REDIS_KEY: 'team' } });
  await library.setEnabled(['style']).finally(library.close);
}

export async function writeArchivedUndo({ project, registry }) {
  registry.publish('kit', '1.0.0', buildSkillFiles({ deploy: 'Ship.' }));
  await project.ok('add', 'kit');
  await project.ok('eject', '--all', '--yes');
}

/** Kills `add` between the renames of the manifest and the lockfile. */
export async function writeSingleLayerJournal({ project, registry }) {
  registry.publish('first', '1.0.0', buildSkillFiles({ deploy: 'Ship.' }));
  registry.publish('second', '1.0.0', buildSkillFiles({ review: 'Read.' }));
  await project.ok('add', 'first');
  await killAtStep(project, '^rename .*/project/skillyard.lock$', ['add', 'second']);
}

/** Kills an `add` that renames a global skill, before the second layer's `current` is renamed. */
export async function writeMultiLayerJournal({ project, registry }) {
  registry.publish('personal', '1.0.0', buildSkillFiles({ review: 'Global.' }));
  registry.publish('team', '1.0.0', buildSkillFiles({ review: 'Team.' }));
  await project.ok('add', '-g', 'personal');
  await killAtStep(project, '^rename .*/current$', ['add', 'team'], 2);
}
