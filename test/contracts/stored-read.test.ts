import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runWithFault } from '../faults/harness.ts';
import { buildSkillMarkdown } from '../support/archive.ts';
import { createSandboxFromFixture } from '../support/fixture.ts';
import { getCommandError } from '../support/upstream.ts';
import { readFixture } from './read-fixture.ts';
import { configureProjectRegistry } from './stored-scenarios.ts';

// Release 09387f8 wrote these fixtures, with the commands in stored-scenarios.ts. A fixture is
// never regenerated: a new format gets a new fixture, and a migration from these.

const openFixture = (name) => createSandboxFromFixture(readFixture(name));
const getVisibleNames = (directory, path?) => Object.keys(directory.readVisibleSkills(path));

/**
 * `installed-project` holds a manifest with every key, a lockfile of format 3, the `--local` and
 * global manifests with lockfiles of format 2, both states and undo records, and the cache:
 *
 * - global `personal`, whose `jot` is disabled and whose `todo` has the alias `todo-global`
 * - `@acme/tools` without `unused`, with `lint` renamed to `style` and `notes` ejected last
 * - its dependency `base`, whose `format` is disabled in the project, and the local `private`
 * - the plugin `kit`, with a hook, a subagent, a disabled command, and a server in the settings
 *   of Codex and Gemini
 */
describe('an installed project', () => {
  test('lists each skill and component with its scope and enabled state', async () => {
    const { project } = await openFixture('installed-project');
    const { skills, parts, diagnostics } = await project.json('list');
    expect(skills).toMatchObject([
      { name: 'deploy', enabled: true, extension: { name: 'kit', version: '1.0.0' } },
      { name: 'draft', enabled: true, origin: 'private', installedIn: 'local' },
      { name: 'format', enabled: false, origin: 'base' },
      { name: 'jot', enabled: false, installedIn: 'global' },
      { name: 'notes', enabled: true, scope: 'project' },
      { name: 'style', enabled: true, formerName: 'lint', scripts: ['scripts/run.sh'] },
      { name: 'todo', enabled: true, origin: '@acme/tools', overrides: ['personal'] },
      { name: 'todo-global', enabled: true, formerName: 'todo', installedIn: 'global' },
    ]);
    const agents = ['claude', 'codex', 'gemini'];
    expect(parts).toMatchObject([
      { kind: 'command', name: 'ship', enabled: false, agents: [], off: 'disabled' },
      { kind: 'hook', agents: ['claude'], powers: { hooks: ['SessionStart (startup): true'] } },
      { kind: 'mcp', name: 'remote', enabled: true, agents },
      { kind: 'subagent', name: 'checker', enabled: true, agents },
    ]);
    expect(diagnostics).toEqual([]);
    expect(await project.json('check', '--offline')).toMatchObject({ ok: true, diagnostics: [] });
    expect((await project.json('install', '--frozen', '--offline')).changed).toBe(false);
  });

  test('is restored from its lockfiles and the cache, without the disabled skills', async () => {
    const { project, home } = await openFixture('installed-project');
    project.remove('.skillyard');
    home.remove('.skillyard/global');
    await project.ok('install', '-g', '--frozen', '--offline');
    expect((await project.json('install', '--frozen', '--offline')).files).toEqual([]);
    expect(getVisibleNames(home)).toEqual(['todo-global']);
    for (const path of ['.claude/skills', 'ai']) {
      expect(getVisibleNames(project, path)).toEqual(['deploy', 'draft', 'notes', 'style', 'todo']);
    }
    expect(project.exists('.claude/commands/ship.md')).toBe(false);
  });

  test('enforces the policy of its manifest', async () => {
    const { project } = await openFixture('installed-project');
    expect((await getCommandError(project, 'add', 'unlisted')).code).toBe('source-not-allowed');
  });

  test('has undo records that revert the last change of each layer', async () => {
    const { project, home } = await openFixture('installed-project');
    await project.ok('undo');
    expect(project.readJson('skillyard.json').ejected).toBeUndefined();
    expect(project.read('.agents/skills/notes/SKILL.md')).toBe(
      buildSkillMarkdown('notes', 'Notes.'),
    );
    await project.ok('undo', '-g');
    expect(getVisibleNames(home)).toEqual(['jot', 'todo-global']);
  });

  test("owns its components' files and settings entries, which remove deletes", async () => {
    const { project } = await openFixture('installed-project');
    const paths = ['.claude/agents/checker.md', '.codex/config.toml', '.gemini/settings.json'];
    expect(paths.filter(project.exists)).toEqual(paths);
    await project.ok('remove', 'kit', '--offline');
    expect([...paths, '.codex/agents/checker.toml'].filter(project.exists)).toEqual([]);
  });

  test('is listed in projects/, so a prune from another directory keeps its cache entries', async () => {
    const { home } = await openFixture('installed-project');
    await home.ok('cache', 'prune', '-g', '--grace', '0');
    for (const name of ['_/base', '_/kit', '_/personal', '_/private', 'acme/tools']) {
      expect(readdirSync(home.path(`.skillyard/plugins/cache/${name}`))).toEqual(['1.0.0']);
    }
  });
});

/** A plugin's stdio server, in a Gemini settings file that the user already had. */
test("a stdio server's settings entry is removed, and the user's settings stay", async () => {
  const { project } = await openFixture('stdio-server');
  expect(project.readJson('.gemini/settings.json').mcpServers).toHaveProperty('local');
  // `--force`, because the copy contains the store's path and its hash predates `<base>`.
  await project.ok('remove', 'kit', '--force', '--offline');
  expect(project.readJson('.gemini/settings.json')).toEqual({ theme: 'dark' });
});

/** Three registry packages with a `review` each, resolved by `use` and `exclude`, then vendored. */
test('a vendored project is up to date, and undo returns it to links', async () => {
  const { project } = await openFixture('vendored-project');
  const { skills } = await project.json('list');
  expect(skills.map(({ name }) => name)).toEqual(['one', 'review', 'three', 'two']);
  expect(skills[1]).toMatchObject({ origin: 'two', overrides: ['one'] });
  expect((await project.json('install', '--frozen', '--offline')).changed).toBe(false);
  await project.ok('undo');
  expect(project.readJson('skillyard.lock').lockfileVersion).toBe(2);
  expect(project.readVisibleSkills('.skillyard/current').review).toBe(
    buildSkillMarkdown('review', 'From two.'),
  );
});

/** A project after `eject --all`, whose undo record is in ~/.skillyard/undo. */
test('an undo record in the home directory restores a project without a store', async () => {
  const { project } = await openFixture('archived-undo');
  await project.ok('undo');
  expect(project.readJson('skillyard.json')).toEqual({ extensions: { kit: '^1.0.0' } });
  expect(project.readVisibleSkills('.skillyard/current')).toEqual({
    deploy: buildSkillMarkdown('deploy', 'Ship.'),
  });
});

/** Two records in ~/.skillyard/trust: one for a scope's registry, one for a token's variable. */
test('consent records allow the registry and the token of a project', async () => {
  const sandbox = await openFixture('consents');
  await configureProjectRegistry(sandbox);
  const project = sandbox.project.withEnv({ CORP_TOKEN: 'secret' });
  await project.ok('info', '@corp/kit');
  expect(sandbox.registry.requests[0].headers.authorization).toBe('Bearer secret');
  sandbox.home.remove('.skillyard/trust');
  expect((await getCommandError(project, 'info', '@corp/kit')).code).toBe('consent-required');
});

describe('the next run finishes the journal of a killed add', () => {
  /** Runs a command that recovers and then fails. Returns its file system steps that match `match`. */
  async function runFailingChange(project, match = '') {
    const args = ['remove', 'absent', '--json'];
    const { stdout, stderr } = await runWithFault(project, { shouldLogSteps: true, match }, args);
    expect(JSON.parse(stdout).error.code).toBe('unknown-extension');
    return stderr.match(/^<step .*/gm);
  }

  /** The manifest has `second`; the lockfile, the undo record and `current` are still staged. */
  test('in one layer', async () => {
    const { project } = await openFixture('single-layer-journal');
    expect(getVisibleNames(project)).toEqual(['deploy']);
    const stagedLockfile = project.read('.skillyard/stage/2');
    await runFailingChange(project);
    expect(getVisibleNames(project)).toEqual(['deploy', 'review']);
    expect(project.read('skillyard.lock')).toBe(stagedLockfile);
    expect(project.exists('.skillyard/journal.json')).toBe(false);
    await project.ok('check', '--offline');
  });

  /** The project has its `review`; the global one is yet to become `review-global`. */
  test('across the project and the global layer', async () => {
    const { project, home } = await openFixture('multi-layer-journal');
    expect(getVisibleNames(home)).toEqual(['review']);
    // Recovery rebuilds a layer whose journal it discards, but then creates `current.new` first.
    const steps = await runFailingChange(project, '^(rename|symlink) .*/global/current');
    expect(steps[0]).toMatch(/^<step rename \S+\/current\.new /);
    expect(project.readVisibleSkills()).toEqual({ review: buildSkillMarkdown('review', 'Team.') });
    expect(getVisibleNames(home)).toEqual(['review-global']);
    expect(home.exists('.skillyard/global/journal.json')).toBe(false);
    expect(readdirSync(home.path('.skillyard/transactions'))).toEqual([]);
    await project.ok('check', '--offline');
  });
});
