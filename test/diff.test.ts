import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from './support/archive.ts';
import { buildUnmanagedSkill, createMonorepo } from './support/monorepo.ts';
import { buildCompletePlugin, buildPluginFiles, buildSubagentFiles } from './support/plugin.ts';
import {
  createEnvWithSkillyardOnPath,
  createSandbox,
  repositoryRoot,
  runProgram,
} from './support/sandbox.ts';
import { buildSkillText } from './support/skills.ts';
import { createUpstream, getCommandError, redirectForgesToUpstreams } from './support/upstream.ts';

const requireFromCore = createRequire(join(repositoryRoot, 'packages/core/package.json'));
const markdown = requireFromCore('markdown-it')({ html: true, linkify: true });
const formatChanges = ({ items }) =>
  items.map(({ change, kind, name }) => `${change} ${kind} ${name}`);

function commitAll(project) {
  project.git('add', '-A');
  project.git('commit', '-qm', 'Work', '--allow-empty');
}

async function createKitFixture(files, ...flags) {
  const fixture = await createSandbox();
  redirectForgesToUpstreams(fixture);
  const kit = createUpstream(fixture, 'acme/kit.git', files);
  commitAll(fixture.project);
  await fixture.project.ok('add', 'acme/kit', ...flags);
  commitAll(fixture.project);
  return { ...fixture, kit };
}

test('an update is reported in a fresh clone: commits, capabilities, skills, tokens and text', async () => {
  const files = {
    ...buildSkillFiles({ a: 'One.', b: 'Gone.', same: 'Same.' }),
    'skills/a/scripts/go.sh': 'echo 1\n',
  };
  const { project, kit, clone, base } = await createKitFixture(files);
  kit.git('config', 'uploadpack.allowFilter', 'true');
  kit.remove('skills/b');
  const nextCommit = kit.commit({
    ...buildSkillFiles({ a: 'Two. !`date`', c: 'New.' }),
    'skills/a/scripts/go.sh': 'echo 2\n',
  });
  await project.ok('update', '--yes');
  // Capabilities are computed from file contents, regardless of a pull request's lockfile.
  const lockfile = project.readJson('skillyard.lock');
  delete lockfile.extensions['@acme/kit'].skills.a.powers;
  project.write({ 'skillyard.lock': JSON.stringify(lockfile) });
  const ciClone = clone().withEnv({ SKILLYARD_HOME: join(base, 'cold') });

  const report = await ciClone.json('diff', 'HEAD~1');
  expect(formatChanges(report)).toEqual(['changed skill a', 'removed skill b', 'added skill c']);
  expect(report.items[0]).toMatchObject({
    gained: { commands: ['date'] },
    changedScripts: ['scripts/go.sh'],
  });
  expect(report.items[0].diff).toContain('-echo 1\n+echo 2');
  expect(report).toMatchObject({ changed: true, warnings: [] });
  expect(report.extensions).toMatchObject([
    {
      commits: [{ id: nextCommit, subject: 'Change' }],
      isComplete: true,
      compareUrl: `https://github.com/acme/kit/compare/${kit.first}...${nextCommit}`,
    },
  ]);
  expect((await ciClone.ok('diff', 'HEAD~1')).stdout).toMatch(
    /Capabilities\n {2}a gains inline shell commands: date\n.*Versions.*Commits/s,
  );
  const initialReport = await ciClone.json('diff', 'HEAD~2');
  expect(formatChanges(initialReport)).toEqual([
    'added skill a',
    'added skill c',
    'added skill same',
  ]);
  const { skills } = await project.json('list');
  expect(initialReport.tokens).toEqual({
    from: 0,
    to: skills.reduce((sum, { tokens }) => sum + tokens.catalog, 0),
  });
  expect(ciClone.git('status', '--porcelain', '--ignored')).toBe('');
  expect((await getCommandError(ciClone, 'diff', 'nowhere')).code).toBe('no-such-ref');
  ciClone.git('checkout', '-q', 'HEAD~1');
  expect((await ciClone.json('diff', 'main')).extensions).toMatchObject([
    { isRollback: true, commits: [{ id: nextCommit }] },
  ]);
});

test('an update that affects no selected skill is reported as such, and a change to a referenced file is shown', async () => {
  const { project, kit } = await createKitFixture(
    {
      ...buildSkillFiles({ a: 'Read ../../A.md first.', b: 'Read ../../B.md first.' }),
      'A.md': '1\n',
      'B.md': '1\n',
    },
    '--skill',
    'a',
  );
  kit.commit({
    ...buildSkillFiles({ b: 'Read ../../B.md last.' }),
    'B.md': '2\n',
    'README.md': 'New',
  });
  expect((await project.ok('update')).stderr).toContain(
    'nothing that agents get from it has changed',
  );
  expect(await project.json('diff')).toMatchObject({ changed: false, items: [] });
  kit.commit({ 'A.md': '2\n' });
  expect((await project.ok('update')).stderr).not.toContain('nothing that agents get');
  const report = await project.json('diff');
  expect(formatChanges(report)).toEqual(['changed skill a', 'changed files @acme/kit']);
  expect(report.items[1].diff).toContain('-1\n+2');
});

test("a change to a plugin's README is ignored if no component can access it", async () => {
  const { project, kit } = await createKitFixture(
    buildPluginFiles('kit', buildSkillFiles({ a: 'One.' }), buildSubagentFiles('checker')),
  );
  kit.commit({ 'README.md': 'New' });
  expect((await project.ok('update')).stderr).toContain('nothing that agents get');
  expect(await project.json('diff')).toMatchObject({ changed: false });
});

test('a subdirectory of a local repository lists only the commits that change it', async () => {
  const fixture = await createSandbox();
  const kit = createUpstream(fixture, 'kit', { 'one/skills/a/SKILL.md': buildSkillMarkdown('a') });
  kit.git('config', 'uploadpack.allowFilter', 'true');
  await fixture.project.ok('add', `${kit.spec}#path:one`);
  commitAll(fixture.project);
  const id = kit.commit({ 'one/skills/a/SKILL.md': buildSkillMarkdown('a', 'Two.') });
  kit.commit({ 'other.md': 'New' });
  await fixture.project.ok('update');
  expect((await fixture.project.json('diff')).extensions).toMatchObject([
    { commits: [{ id }], isComplete: true },
  ]);
});

test('consent, resolutions and unmanaged items are included; global and ignored files are not', async () => {
  const { project, home } = await createKitFixture(buildCompletePlugin());
  await project.ok('add', 'acme/kit', '--allow', 'hooks');
  project.write({
    'shared/deploy/SKILL.md': buildSkillText('deploy', 'Ours.', { 'allowed-tools': 'Bash' }),
    'shared/deploy/.env': 'SECRET',
    'shared/deploy/leak.md': { link: home.path('.gitconfig') },
    '.skills/deploy': { link: '../shared/deploy' },
    '.claude/commands/mine.md': 'Run !`ls`',
    '.gitignore': '.env\n',
  });
  home.write({ '.claude/skills/personal/SKILL.md': buildSkillMarkdown('personal') });
  const report = await project.json('diff');
  expect(formatChanges(report)).toEqual([
    'added command mine',
    'changed skill deploy',
    'added hook kit',
  ]);
  expect(report.items[1]).toMatchObject({ formerOrigin: '@acme/kit', gained: { tools: ['Bash'] } });
  expect(JSON.stringify(report)).not.toMatch(/SECRET|example\.invalid/);
  commitAll(project);
  const resolutions = { 'subagent:checker': { exclude: ['@acme/kit'] } };
  project.write({
    'skillyard.json': JSON.stringify({ ...project.readJson('skillyard.json'), resolutions }),
  });
  expect(formatChanges(await project.json('diff'))).toEqual(['removed subagent checker']);
});

test('a directory source is read at the ref, for a project in a subdirectory of a CRLF checkout', async () => {
  const { project, clone } = await createSandbox();
  project.write({
    'kit/skills/a/SKILL.md': buildSkillMarkdown('a', 'One.'),
    'app/skillyard.json': '{}',
    'app/.agents/skills/own/SKILL.md': buildSkillMarkdown('own'),
    '.gitattributes': '* text eol=crlf\n',
  });
  await project.at('app').ok('add', '../kit');
  commitAll(project);
  project.write({ 'kit/skills/a/SKILL.md': buildSkillMarkdown('a', 'Two.') });
  await project.at('app').ok('install');
  const report = await clone({ newUser: true }).at('app').json('diff', 'HEAD~1', '--offline');
  expect(formatChanges(report)).toEqual(['changed skill a']);
  expect(report.items[0].diff).toMatch(/-One\..*\+Two\./s);
  expect(report.warnings).toEqual([]);
});

test('a vendored project requires no source, and an edited copy is reported', async () => {
  const { project, kit, clone } = await createKitFixture(
    buildSkillFiles({ a: 'One.', b: 'Same.' }),
  );
  await project.ok('vendor', '--yes');
  expect(await project.json('diff')).toMatchObject({ items: [] });
  commitAll(project);
  kit.commit(buildSkillFiles({ a: 'Two.' }));
  await project.ok('update');
  const ciClone = clone({ newUser: true });
  ciClone.write({ '.claude/skills/b/SKILL.md': buildSkillMarkdown('b', 'Run !`id`') });
  const report = await ciClone.json('diff', 'HEAD~1', '--offline');
  expect(formatChanges(report)).toEqual(['changed copy .claude/skills/b', 'changed skill a']);
  expect(report.items[0].gained).toEqual({ commands: ['id'] });
  expect(report.items[1].diff).toMatch(/-One\..*\+Two\./s);
  expect(report.warnings[0]).toContain('could not be read');
});

test('Markdown output formats untrusted text as code, fits the comment size limit and reports truncation', async () => {
  const { project, kit } = await createKitFixture(buildSkillFiles({ a: 'One.' }));
  const markupText = 'MARK `` </details><img src=x> @someone [a](https://example.invalid) #1 `';
  const largeSkills = Array.from({ length: 60 }, (_, index) => [
    `s${index}`,
    'Längere Zeile 語.\n'.repeat(300),
  ]);
  kit.write({
    ...buildSkillFiles({
      a: `\`\`\`\`\`\n${markupText}\r~~~\n\`\`\``,
      ...Object.fromEntries(largeSkills),
    }),
    'skills/a/scripts/MARK`@someone[a](b).sh': 'true\n',
  });
  kit.git('add', '-A');
  kit.git('commit', '-qm', markupText);
  await project.ok('update', '--yes');
  const { stdout } = await project.ok('diff', '--format', 'markdown');
  expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(65_536);
  expect(stdout.length).toBeGreaterThan(40_000);
  expect(stdout).toMatch(/Cut to fit a comment:.* shortened, .* omitted/);
  const html = markdown.render(stdout);
  expect(html.match(/MARK/g).length).toBeGreaterThanOrEqual(3);
  const outsideCode = html.replace(/<code[^>]*>[^<]*<\/code>/g, '');
  expect(outsideCode).not.toMatch(/MARK|<img|@|example/);
  expect(outsideCode.match(/<a /g)).toHaveLength(1);
  expect(html.match(/<details>/g)).toHaveLength(html.match(/<\/details>/g).length);
});

const workflowPath = join(repositoryRoot, 'examples/update-skills.yml');

test.runIf(process.env.SKILLYARD_TEST_ACTIONLINT)('actionlint passes the workflow', async () => {
  const result = await runProgram(process.env.SKILLYARD_TEST_ACTIONLINT, [workflowPath]);
  expect(result).toMatchObject({ code: 0, stdout: '' });
});

test("the workflow's scripts push an update with its description, and skip an update without changes", async () => {
  const fixture = await createKitFixture(buildSkillFiles({ a: 'One.' }));
  const { project, kit, clone } = fixture;
  const { jobs } = requireFromCore('yaml').parse(readFileSync(workflowPath, 'utf8'));
  const runner = project.at('../runner');
  runner.write({ 'bin/gh': { data: '#!/bin/sh\necho "$@" >> "$RUNNER_TEMP/gh"\n', mode: 0o755 } });
  const env = {
    ...createEnvWithSkillyardOnPath(fixture, runner.path('bin')),
    RUNNER_TEMP: runner.root,
    GITHUB_OUTPUT: runner.path('output'),
    GITHUB_REF_NAME: 'main',
    BRANCH: 'skillyard/update',
  };
  async function runJobScript({ steps }) {
    const script = steps.findLast((step) => step.run).run;
    const { code, stderr } = await runProgram('bash', ['-ec', script], { cwd: clone().root, env });
    expect(code, stderr).toBe(0);
  }
  kit.commit({ 'README.md': 'New' });
  await runJobScript(jobs.update);
  runner.remove('update');
  kit.commit(buildSkillFiles({ a: 'Two.' }));
  await runJobScript(jobs.update);
  expect(runner.read('output')).toBe('changed=false\nchanged=true\n');
  await runJobScript(jobs.propose);
  expect(project.git('diff', '--name-only', 'main', 'skillyard/update')).toBe('skillyard.lock\n');
  expect(runner.read('gh')).toContain('pr create --head skillyard/update --base main');
  expect(runner.read('update/body.md')).toContain('+Two.');
});

test('at the root of a monorepo, diff covers every package, including a removed one', async () => {
  const { project, web, registry, release } = await createMonorepo();
  commitAll(project);
  release('1.1.0');
  registry.publish('react', '1.2.0', buildSkillFiles({ hooks: 'Run !`date`.' }));
  await web.ok('update', '--yes');
  project.remove('apps/api');
  project.write(buildUnmanagedSkill('docs/.claude/skills', 'style'));
  const report = await project.json('diff');
  expect(report.items.map((item) => `${item.change} ${item.name} ${item.package}`)).toEqual([
    'changed hooks apps/web',
    'removed queries apps/api',
    'added style docs',
  ]);
  expect(report).toMatchObject({ changed: true, warnings: [] });
  const { stdout } = await project.ok('diff', '--format', 'markdown');
  expect(stdout).toContain('`hooks` in `apps/web` gains');
  expect(stdout).toContain('`react` in `apps/web` `1.0.0` → `1.2.0`');
  expect(formatChanges(await web.json('diff'))).toEqual(['changed skill hooks']);
});

test('a changed script is never truncated, regardless of the size of other changes', async () => {
  const createLongText = (marker) =>
    Array.from({ length: 900 }, (_, index) => `Line ${index} says ${marker} at some length.`).join(
      '\n',
    );
  const createFiles = (marker) => ({
    ...buildSkillFiles({
      a: createLongText(marker),
      b: createLongText(marker),
      c: createLongText(marker),
    }),
    'skills/a/scripts/go.sh': `echo ${marker}\n`,
  });
  const { project, kit } = await createKitFixture(createFiles('one'));
  kit.commit(createFiles('two'));
  await project.ok('update', '--yes');
  const { stdout } = await project.ok('diff', '--format', 'markdown');
  expect(stdout).toContain('Cut to fit a comment');
  expect(stdout).toContain('-echo one\n+echo two');
});

test('a directory that was replaced by a symlink is read through the symlink', async () => {
  const { project } = await createSandbox();
  const createFiles = (directory) => ({
    [`${directory}/a/SKILL.md`]: buildSkillMarkdown('a'),
    [`${directory}/a/notes.md`]: 'Notes.\n',
  });
  project.write({ ...createFiles('.agents/skills'), '.gitignore': '/moved/a/notes.md\n' });
  commitAll(project);
  project.remove('.agents/skills');
  project.write({ ...createFiles('moved'), '.agents/skills': { link: '../moved' } });
  const report = await project.json('diff');
  expect(formatChanges(report)).toEqual(['changed skill a']);
  expect(report.items[0].diff).toContain('-Notes.');
});
