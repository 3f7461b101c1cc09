import { createHash } from 'node:crypto';
import { lstatSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readFileTree } from './faults/harness.ts';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { buildUnmanagedSkill, createMonorepo } from './support/monorepo.ts';
import { createSandbox, createTempDirectory, openTestDirectory } from './support/sandbox.ts';
import { expectError, getCommandError } from './support/upstream.ts';

const GEMINI_SKILLS = '.gemini/skills';
const listVisibleNames = (directory, agentDirectory?) =>
  Object.keys(directory.readVisibleSkills(agentDirectory));
const listSkillNames = async (directory) =>
  (await directory.json('list')).skills.map(({ name }) => name);
const getDiagnosticCodes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const toJson = JSON.stringify;

/** Returns, for each agent, the packages from which it loads the skill `name`. The root is `.`. */
async function getLoadedPackages(directory, name) {
  const { agents } = await directory.json('why', name);
  const ids = ['claude', 'codex', 'gemini', 'copilot', 'pi', 'cline'];
  return Object.fromEntries(
    ids.map((id) => [id, agents[id].loads.map((entry) => entry.package ?? '.').join(' ')]),
  );
}

async function expectUpToDate(...directories) {
  for (const directory of directories) {
    expect((await directory.json('list')).diagnostics, directory.root).toEqual([]);
    expect(await directory.json('install'), directory.root).toMatchObject({ changed: false });
  }
}

describe('a package', () => {
  test("inherits the root's skills, and does not expose its skills to the root or siblings", async () => {
    const { project, web, api } = await createMonorepo();
    expect(web.readJson('skillyard.json')).toEqual({ extensions: { react: '^1.0.0' } });
    expect(await listSkillNames(project)).toEqual(['deploy']);
    expect(await listSkillNames(api)).toEqual(['deploy', 'queries']);
    expect((await web.at('src').json('list')).skills).toMatchObject([
      { name: 'deploy' },
      { name: 'hooks', package: 'apps/web' },
    ]);
    expect(listVisibleNames(web)).toEqual(['hooks']);
    expect(listVisibleNames(web, '.agents/skills')).toEqual(['hooks']);
    expect(listVisibleNames(web, GEMINI_SKILLS)).toEqual(['deploy', 'hooks']);
    expect(project.git('status', '--porcelain', '-uall')).not.toMatch(
      /skills|\.skillyard|\.gemini\//,
    );
    await expectUpToDate(project, web);
  });

  test('reflects every change at the root, and works after a move', async () => {
    const { project, web, registry, base } = await createMonorepo();
    registry.publish('extra', '1.0.0', buildSkillFiles({ review: 'Read it.' }));
    project.write(buildUnmanagedSkill('.claude/skills', 'tidy'));
    await project.ok('add', 'extra');
    await project.ok('resolve', 'review', '--from', 'extra', '--as', 'read');
    await project.ok('disable', 'deploy');
    expect(listVisibleNames(web, GEMINI_SKILLS)).toEqual(['hooks', 'read', 'tidy']);
    await project.ok('undo');
    await project.ok('remove', 'extra');
    await project.ok('eject', 'deploy');
    await expectUpToDate(web);
    renameSync(project.root, `${base}/moved`);
    const movedPackage = openTestDirectory(`${base}/moved/apps/web`, project.env);
    expect(listVisibleNames(movedPackage, GEMINI_SKILLS)).toEqual(['deploy', 'hooks', 'tidy']);
  });

  test('receives an up-to-date copy of an inherited skill that fails through a symlink', async () => {
    const { project, web, registry } = await createMonorepo();
    const script = 'if (import.meta.url === `file://$' + '{process.argv[1]}`) console.log(1);';
    const createToolFiles = (body) => ({
      ...buildSkillFiles({ audit: body }),
      'skills/audit/scripts/a.mjs': script,
    });
    registry.publish('tools', '1.0.0', createToolFiles('Old.'));
    await project.ok('add', 'tools');
    expect(lstatSync(web.path(`${GEMINI_SKILLS}/audit`)).isDirectory()).toBe(true);
    registry.publish('tools', '1.1.0', createToolFiles('New.'));
    await project.ok('update', '--yes');
    expect(web.readVisibleSkills(GEMINI_SKILLS).audit).toContain('New.');
    expect(listVisibleNames(web, '.agents/skills')).toEqual(['hooks']);
    await expectUpToDate(web);
    await project.ok('check');
  });

  test('provides every agent with the unmanaged skills of a root that has no manifest', async () => {
    const { project, registry } = await createSandbox();
    registry.publish('react', '1.0.0', buildSkillFiles({ hooks: 'Use them.' }));
    project.write(buildUnmanagedSkill('.agents/skills', 'tidy'));
    const web = project.at('web');
    await web.ok('add', '--here', 'react');
    expect(listVisibleNames(web)).toEqual(['hooks', 'tidy']);
    expect(project.exists('.claude')).toBe(false);
    await expectUpToDate(web);
    await project.ok('install', '--frozen');
    expect(getDiagnosticCodes(await project.json('check'))).toEqual([]);
  });

  test('has no duplicate placement of a release that the root has, until the root removes it', async () => {
    const { project, web } = await createMonorepo();
    await web.ok('add', 'base');
    expect(listVisibleNames(web, '.agents/skills')).toEqual(['hooks']);
    expect((await getLoadedPackages(web, 'deploy')).codex).toBe('.');
    expect(getDiagnosticCodes(await project.json('check'))).toEqual([]);
    await expectUpToDate(web);
    await project.ok('remove', 'base');
    expect(listVisibleNames(web, '.agents/skills')).toEqual(['deploy', 'hooks']);
  });

  test('changes only its own manifest, and reports which manifest declares other extensions', async () => {
    const { project, web } = await createMonorepo();
    for (const command of ['remove base', 'eject deploy', 'resolve deploy --from base --exclude'])
      expect((await getCommandError(web, ...command.split(' '))).code).toBe('other-manifest');
    expect((await getCommandError(project, 'remove', 'react')).message).toContain(web.root);

    expect((await web.ok('disable', 'deploy')).stderr).toContain('still find "deploy"');
    expect(listVisibleNames(web, GEMINI_SKILLS)).toEqual(['hooks']);
    expect(listVisibleNames(project)).toEqual(['deploy']);
    await project.ok('disable', 'deploy');
    expect((await getCommandError(web, 'enable', 'deploy')).code).toBe('disabled-above');

    await web.ok('eject', 'hooks');
    expect(lstatSync(web.path('.agents/skills/hooks')).isDirectory()).toBe(true);
    await web.ok('undo');
    expect(lstatSync(web.path('.agents/skills/hooks')).isSymbolicLink()).toBe(true);
  });

  test('causes a global skill to be aliased, applies global enabled states, and protects its pins from pruning', async () => {
    const { project, web, home, registry, clone } = await createMonorepo();
    registry.publish('mine', '1.0.0', buildSkillFiles({ hooks: 'Mine.', deploy: 'Mine.' }));
    await home.ok('add', '-g', 'mine');
    expect(listVisibleNames(home)).toEqual(['deploy-global', 'hooks-global']);
    await expectUpToDate(web, project);
    await home.ok('remove', '-g', 'mine');
    await project.ok('disable', '-g', 'deploy');
    expect(listVisibleNames(web, GEMINI_SKILLS)).toEqual(['hooks']);
    await project.ok('cache', 'prune', '--grace', '0');
    await clone().ok('install', '--offline');
  });

  test("inherits the root's local extensions, which update separately from the team's", async () => {
    const { project, web, registry, release } = await createMonorepo();
    registry.publish('mine', '1.0.0', buildSkillFiles({ notes: 'Mine.' }));
    await project.ok('add', '--local', 'mine');
    expect(listVisibleNames(web, GEMINI_SKILLS)).toEqual(['deploy', 'hooks', 'notes']);
    release('1.1.0');
    expect(await project.json('update', '--local')).toMatchObject({ changed: false });
    await expectUpToDate(web);
    expect(getDiagnosticCodes(await project.json('check'))).toEqual([]);
  });

  test('is cleaned up after its manifest is deleted', async () => {
    const { project, web } = await createMonorepo();
    for (const file of ['skillyard.json', 'skillyard.lock']) web.remove(file);
    await project.ok('install');
    expect([...listVisibleNames(web), ...listVisibleNames(web, GEMINI_SKILLS)]).toEqual([]);
  });
});

describe('the root', () => {
  test('installs, checks and updates every package, and undoes the update atomically', async () => {
    const { project, web, clone, release } = await createMonorepo();
    const teammate = clone({ newUser: true });
    expect(await teammate.json('check')).toEqual({ ok: true, skills: 3, diagnostics: [] });
    const { packages } = await teammate.json('install', '--frozen');
    expect(packages.map(({ path }) => path)).toEqual(['apps/api', 'apps/web']);
    expect(teammate.at('apps/web').readVisibleSkills(GEMINI_SKILLS)).toEqual(
      web.readVisibleSkills(GEMINI_SKILLS),
    );
    expect(teammate.git('status', '--porcelain')).toBe('');

    release('1.1.0');
    const formatLocations = (entries) =>
      entries.map((entry) => `${entry.name} ${entry.package ?? '.'}`);
    const expected = ['base .', 'sql apps/api', 'react apps/web'];
    expect(formatLocations((await project.json('outdated')).outdated)).toEqual(expected);
    expect(formatLocations((await project.json('update', '--dry-run')).extensions)).toEqual(
      expected,
    );
    const [{ diff }] = (await project.json('update', 'react', '--diff')).extensions;
    expect(diff).toContain('+1.1.0');
    await project.ok('undo');
    await project.ok('update');
    expect(Object.values(web.readVisibleSkills(GEMINI_SKILLS)).join()).not.toContain('1.0.0');
    await project.ok('undo');
    expect(project.git('status', '--porcelain')).toBe('');
    expect(Object.values(web.readVisibleSkills(GEMINI_SKILLS)).join()).not.toContain('1.1.0');
  });

  test('vendors every package, including one added later', async () => {
    const { project, web, clone, release } = await createMonorepo();
    await project.ok('vendor');
    await project.at('apps/admin').ok('add', '--here', 'react');
    release('1.1.0');
    await project.ok('update');
    expect(web.readVisibleSkills(GEMINI_SKILLS).deploy).toContain('1.1.0');
    await expectUpToDate(web, project);
    const freshClone = clone({ newUser: true });
    for (const directory of ['apps/web', 'apps/admin'])
      expect(freshClone.at(directory).readVisibleSkills().hooks).toContain('1.1.0');
    expect(getDiagnosticCodes(await freshClone.json('check', '--offline'))).toEqual([]);
    await freshClone.ok('install', '--frozen');
    expect(listVisibleNames(freshClone.at('apps/web'), GEMINI_SKILLS)).toEqual(['deploy']);
    expect(freshClone.git('status', '--porcelain')).toBe('');
    await project.ok('vendor', '--off');
    expect(listVisibleNames(web, GEMINI_SKILLS)).toEqual(['deploy', 'hooks']);
  });

  test('runs concurrently with commands in its packages without a deadlock or a lost change', async () => {
    const { project, web, api, registry } = await createMonorepo();
    registry.publish('extra', '1.0.0', buildSkillFiles({ review: 'Read it.' }));
    await Promise.all([project.ok('add', 'extra'), web.ok('add', 'sql'), api.ok('install')]);
    expect(listVisibleNames(web, GEMINI_SKILLS)).toEqual(['deploy', 'hooks', 'queries', 'review']);
    await expectUpToDate(api, web);
  });

  test("repairs merge conflicts in both the root's files and a package's files", async () => {
    const { project, web, registry } = await createMonorepo();
    const commitAll = () =>
      ['add -A', 'commit -qm Add'].map((command) => project.git(...command.split(' ')));
    commitAll();
    for (const branch of ['one', 'two']) {
      project.git('checkout', '-qb', branch, 'main');
      for (const [name, directory] of Object.entries({
        [`x-${branch}`]: project,
        [`y-${branch}`]: web,
      })) {
        registry.publish(name, '1.0.0', buildSkillFiles({ [name]: 'Do it.' }));
        await directory.ok('add', name);
      }
      commitAll();
    }
    expect(() => project.git('merge', 'one')).toThrow();
    await web.ok('install');
    expect(listVisibleNames(web, GEMINI_SKILLS)).toEqual([
      'deploy',
      'hooks',
      'x-one',
      'x-two',
      'y-one',
      'y-two',
    ]);
    await project.ok('check');
  });

  test('is also installed by an install in a package of a fresh clone', async () => {
    const teammate = (await createMonorepo()).clone();
    await teammate.at('apps/web').ok('install');
    expect(listVisibleNames(teammate)).toEqual(['deploy']);
    expect(listVisibleNames(teammate.at('apps/web'), GEMINI_SKILLS)).toEqual(['deploy', 'hooks']);
  });

  test('changes nothing if one package fails or requires approval', async () => {
    const { project, web, registry, release } = await createMonorepo();
    release('1.1.0');
    const script = { 'skills/hooks/scripts/run.sh': 'echo' };
    registry.publish('react', '1.2.0', { ...buildSkillFiles({ hooks: '1.2.0' }), ...script });
    let initialTree = readFileTree(project.root);
    expect((await expectError(project, 'needs-approval', 'update')).details.join()).toContain(
      'react@1.2.0 in apps/web',
    );
    expect(readFileTree(project.root)).toEqual(initialTree);

    web.write({ 'skillyard.json': toJson({ extensions: { react: '^9' } }) });
    initialTree = readFileTree(project.root);
    expect((await expectError(project, 'no-matching-version', 'update')).message).toMatch(
      /^In apps\/web: /,
    );
    expect(readFileTree(project.root)).toEqual(initialTree);
    const { diagnostics } = JSON.parse(
      (await project.failsCheck(['lockfile-outdated'], '--json')).stdout,
    );
    expect(diagnostics[0]).toMatchObject({ path: web.path('skillyard.lock') });
  });

  test('includes untracked manifests, but not ignored ones, samples or those of another repository', async () => {
    const { project } = await createSandbox();
    const brokenManifest = toJson({ extensions: { missing: '1' } });
    const dependentPackageJson = { skillyard: { extensions: { missing: '1' } } };
    project.git('init', '-q', 'other');
    project.write({
      'skillyard.json': '{}',
      '.gitignore': 'build\n',
      'a b/skillyard.yaml': '',
      'lib/ü/package.json': toJson({ skillyard: {} }),
      'kit/package.json': toJson(dependentPackageJson),
      ...buildUnmanagedSkill('kit/skills', 'tidy'),
      ...Object.fromEntries(
        ['build', 'other', 'other/deep', 'x/test/y', '.hidden', 'node_modules/z'].map(
          (directory) => [`${directory}/skillyard.json`, brokenManifest],
        ),
      ),
    });
    const { packages } = await project.json('install');
    expect(packages.map(({ path }) => path)).toEqual(['a b', 'lib/ü']);
  });

  test('starts no git process if it has no package', async () => {
    const { project } = await createSandbox();
    const bin = openTestDirectory(createTempDirectory(), project.env);
    bin.write({ git: { data: `#!/bin/sh\n: > ${bin.path('ran')}\n`, mode: 0o755 } });
    project.write({ 'skillyard.json': '{}', 'apps/web/package.json': '{}' });
    await project.ok('install');
    await project.withEnv({ PATH: bin.root }).ok('install');
    expect(bin.exists('ran')).toBe(false);
    project.write({ 'apps/web/skillyard.json': '{}' });
    await project.withEnv({ PATH: bin.root }).ok('install');
    expect(bin.exists('ran')).toBe(true);
  });
});

describe('the policy', () => {
  const policy = {
    allowedSources: ['base', 'react', 'file:.'],
    forbiddenKinds: ['hooks'],
    minimumReleaseAge: 5,
    tokenBudget: 1000,
    registries: { '@acme': 'https://packages.example' },
  };

  test.each([
    { allowedSources: ['*'] },
    { allowedSources: ['react', 'sql'] },
    { allowedSources: ['file:../../..'] },
    { allowedSources: ['file:'] },
    { transitiveSources: ['github:acme'] },
    { forbiddenKinds: [] },
    { minimumReleaseAge: 0 },
    { tokenBudget: 1001 },
    { registries: { '@acme/kit': 'https://other.example' } },
  ])('cannot be loosened by %j', async (looserPolicy) => {
    const { project } = await createSandbox();
    project.write({
      'skillyard.json': toJson({ policy }),
      ...buildUnmanagedSkill('.agents/skills', 'tidy'),
      'apps/web/skillyard.json': toJson({ policy: looserPolicy }),
    });
    const initialTree = readFileTree(project.root);
    for (const directory of [project, project.at('apps/web')])
      expect((await getCommandError(directory, 'install')).code).toBe('policy-loosened');
    expect((await project.failsCheck(['policy-loosened'])).stdout).toContain(
      `policy.${Object.keys(looserPolicy)[0]}`,
    );
    expect(readFileTree(project.root)).toEqual(initialTree);
  });

  test('applies in a package, resolves paths relative to its manifest, and can be tightened', async () => {
    const { project, registry } = await createSandbox();
    registry.publish('sql', '1.0.0', buildSkillFiles({ queries: 'Ask.' }));
    project.write({
      'skillyard.json': toJson({ policy }),
      ...buildUnmanagedSkill('.agents/skills', 'tidy'),
      ...buildUnmanagedSkill('shared/skills', 'one'),
      ...buildUnmanagedSkill('apps/web/kit/skills', 'two'),
      ...buildUnmanagedSkill('../outside/skills', 'three'),
    });
    const web = project.at('apps/web');
    for (const spec of ['sql', '../../../outside'])
      expect((await getCommandError(web, 'add', '--here', spec)).code).toBe('source-not-allowed');
    await web.ok('add', '--here', '../../shared', './kit');
    const manifest = web.readJson('skillyard.json');
    expect(Object.keys(manifest)).toEqual(['extensions']);

    const packageSkills = (await web.json('list')).skills.filter((entry) => entry.package);
    const tokenBudget = packageSkills.reduce((sum, { tokens }) => sum + tokens.catalog, 0);
    web.write({ 'skillyard.json': toJson({ ...manifest, policy: { tokenBudget } }) });
    expect((await project.failsCheck(['over-budget'])).stdout).toContain('over the budget');
    web.write({ 'skillyard.json': toJson({ ...manifest, policy: { allowedSources: ['./kit'] } }) });
    expect((await getCommandError(project, 'install')).code).toBe('source-not-allowed');
  });
});

describe('a subdirectory without a manifest', () => {
  test('has its unmanaged skills listed as each agent discovers them', async () => {
    const { project } = await createSandbox();
    project.write({
      ...buildUnmanagedSkill('.agents/skills', 'tidy', 'Root.'),
      ...buildUnmanagedSkill('web/.agents/skills', 'tidy', 'Web.'),
      ...buildUnmanagedSkill('web/.claude/skills', 'style'),
    });
    const web = project.at('web');
    expect(await listSkillNames(project)).toEqual(['tidy']);
    expect(await listSkillNames(web.at('src'))).toEqual(['style', 'tidy']);
    const expectedPackages = { claude: '', codex: 'web .', copilot: 'web', pi: 'web', cline: '.' };
    expect(await getLoadedPackages(web, 'tidy')).toEqual({ ...expectedPackages, gemini: 'web' });
    expect(await getLoadedPackages(web.at('src'), 'tidy')).toEqual({
      ...expectedPackages,
      gemini: '',
    });
    const [diagnostic, ...otherDiagnostics] = (await project.json('check')).diagnostics;
    expect(otherDiagnostics).toEqual([]);
    expect(diagnostic.message).toContain(
      'Started in web, Codex lists it twice, and OpenCode may load either',
    );
  });

  test('that only symlinks a root skill has no duplicate name', async () => {
    const { project } = await createSandbox();
    project.write({
      ...buildUnmanagedSkill('.agents/skills', 'tidy'),
      'web/.agents/skills/tidy': { link: '../../../.agents/skills/tidy' },
    });
    expect(getDiagnosticCodes(await project.json('check'))).toEqual([]);
    expect((await getLoadedPackages(project.at('web'), 'tidy')).codex).toBe('web');
  });

  test("whose skills directory is a symlink to the root's has no diagnostics", async () => {
    const { project } = await createSandbox();
    project.write({
      'skillyard.json': '{}',
      ...buildUnmanagedSkill('.agents/skills', 'tidy'),
      'web/.agents/skills': { link: '../../.agents/skills' },
    });
    await project.ok('install');
    await expectUpToDate(project.at('web'));
  });

  test('receives its own manifest from import', async () => {
    const { project } = await createSandbox();
    const computedHash = createHash('sha256')
      .update(`SKILL.md${buildSkillMarkdown('style')}`)
      .digest('hex');
    const style = { source: '../kit', sourceType: 'local', computedHash };
    project.write({
      'skillyard.json': '{}',
      ...buildUnmanagedSkill('kit/skills', 'style'),
      ...buildUnmanagedSkill('web/.agents/skills', 'style'),
      'web/skills-lock.json': toJson({ version: 1, skills: { style } }),
    });
    expect((await project.at('web/src').json('import')).plan).toMatchObject([{ action: 'import' }]);
    expect(listVisibleNames(project.at('web'))).toEqual(['style']);
    expect(project.read('skillyard.json')).toBe('{}');
  });
});

test('check detects a name shared by two extensions in a clone, and a rename resolves it', async () => {
  const { project, web, registry, clone } = await createMonorepo();
  registry.publish('rival', '1.0.0', buildSkillFiles({ deploy: 'Another way.' }));
  expect(getDiagnosticCodes(await web.json('add', 'rival'))).toEqual(['listed-twice']);
  expect(getDiagnosticCodes(await clone().json('check'))).toEqual(['listed-twice']);
  await web.ok('resolve', 'deploy', '--from', 'rival', '--as', 'ship');
  expect(getDiagnosticCodes(await project.json('check'))).toEqual([]);
  expect(listVisibleNames(web, GEMINI_SKILLS)).toEqual(['deploy', 'hooks', 'ship']);
});
