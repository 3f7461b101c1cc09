import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { buildNpmTarball, buildSkillMarkdown } from './support/archive.ts';
import { createSandbox, repositoryRoot, runProgram } from './support/sandbox.ts';

const formatPackageJson = (fields) =>
  JSON.stringify({ name: '@acme/kit', version: '1.0.0', ...fields });
const listLintFindings = async (directory, ...args) =>
  JSON.parse((await directory.invoke('lint', '--json', ...args)).stdout).diagnostics.map(
    ({ path, line, code }) => `${path}:${line} ${code}`,
  );

describe('init', () => {
  test('creates an extension that packs unmodified, then adds a second skill to it', async () => {
    const { project } = await createSandbox();
    await project.ok('init', '@acme/kit');
    const kit = project.at('kit');
    await kit.ok('init', '--skill', 'Release Notes', '--description', 'Use when: releasing #1');
    expect(await kit.json('pack')).toMatchObject({
      filename: 'acme-kit-0.1.0.tgz',
      skills: [{ name: 'kit' }, { name: 'release-notes', description: 'Use when: releasing #1' }],
      diagnostics: [{ code: 'placeholder' }, { code: 'placeholder' }],
    });
  });

  test('creates a skill in the default skills directory or at the given path', async () => {
    const { project, home } = await createSandbox();
    await project.at('src').ok('init', '--skill', 'deploy');
    await project.ok('init', '.claude/skills/review');
    await project.ok('init', '-g', 'notes');
    expect(Object.keys(project.readVisibleSkills('.agents/skills'))).toEqual(['deploy']);
    expect(Object.keys(project.readVisibleSkills())).toEqual(['review']);
    expect(Object.keys(home.readVisibleSkills('.agents/skills'))).toEqual(['notes']);
  });

  test('overwrites nothing', async () => {
    const { project } = await createSandbox();
    project.write({ 'README.md': 'Mine', 'skills/a/skill.md': buildSkillMarkdown('a') });
    await project.ok('init', '.', '--dry-run');
    expect((await project.json('init', '.')).files).toEqual([
      'package.json',
      'plugin.json',
      '.gitignore',
    ]);
    await project.fails('already-exists', 'init', '.');
    await project.fails('already-exists', 'init', 'skills/a');
    await project.fails('already-exists', 'init', 'README.md');
    expect(project.read('README.md')).toBe('Mine');
  });
});

describe('lint', () => {
  test('accepts a project, a skills directory, a skill, a SKILL.md or a tarball', async () => {
    const { project } = await createSandbox();
    const text = buildSkillMarkdown('a', '[shared](../shared.md) [gone](gone.md)');
    project.write({
      '.agents/skills/a/SKILL.md': text,
      '.agents/skills/shared.md': '',
      '.claude/skills/a': { link: '../../.agents/skills/a' },
      '.skillyard/current/b/SKILL.md': 'installed',
      '.claude/skills/b': { link: '../../.skillyard/current/b' },
      'node_modules/x/skills/c/SKILL.md': 'foreign',
      'kit.tgz': buildNpmTarball(JSON.parse(formatPackageJson()), {
        'skills/a/SKILL.md': text,
        'skills/shared.md': '',
      }),
    });
    for (const path of ['.', '.agents/skills', '.agents/skills/a', '.agents/skills/a/SKILL.md']) {
      expect(await listLintFindings(project, path)).toEqual([
        '.agents/skills/a/SKILL.md:5 broken-link',
      ]);
    }
    expect(await listLintFindings(project, 'kit.tgz')).toEqual(['skills/a/SKILL.md:5 broken-link']);
    project.write({ 'package.json': '{,}' });
    expect(await listLintFindings(project)).toEqual([
      'package.json:1 bad-package',
      '.agents/skills/a/SKILL.md:5 broken-link',
    ]);
    await project.fails('no-such-path', 'lint', 'gone');
    await project.at('empty').fails('no-skills', 'lint');
  });

  test('prints file, line, rule and fix as text and as SARIF, and fails on warnings if strict', async () => {
    const { project } = await createSandbox();
    project.write({ 'my skills/a/SKILL.md': buildSkillMarkdown('a', 'TODO: \x1b[2Jwrite') });
    const { stdout } = await project.ok('lint');
    expect(stdout).toMatch(
      /^my skills\/a\/SKILL.md:5: warning: .*\\u001b.* \[placeholder\]\n {2}fix: /,
    );
    const sarif = JSON.parse(
      (await project.reportsFailure('lint', '--strict', '--format', 'sarif')).stdout,
    );
    expect(sarif.runs[0].results).toMatchObject([
      {
        ruleId: 'placeholder',
        level: 'warning',
        locations: [
          {
            physicalLocation: {
              artifactLocation: { uri: 'my%20skills/a/SKILL.md' },
              region: { startLine: 5 },
            },
          },
        ],
      },
    ]);
  });

  test('--fix applies automatic fixes and preserves the remaining text', async () => {
    const { project } = await createSandbox();
    const formatSkillFile = (...headerLines) =>
      ['---', '# mine', ...headerLines, 'version:  1.10', '---', 'Body  ', ''].join('\r\n');
    const originalText = `\ufeff${formatSkillFile('name: My Skill', 'description: Use to ship: tag', 'allowed-tools: Read, Grep')}`;
    project.write({
      'skills/my-skill/skill.md': { data: originalText, mode: 0o600 },
      'skills/my-skill/scripts/go.sh': { data: '#!/bin/sh\r\ntrue\r\n', mode: 0o640 },
    });
    await project.reportsFailure('lint', '--fix', '--dry-run');
    expect(project.read('skills/my-skill/skill.md')).toBe(originalText);
    expect((await project.json('lint', '--fix')).diagnostics).toEqual([]);
    expect(project.read('skills/my-skill/SKILL.md')).toBe(
      formatSkillFile(
        'name: my-skill',
        'description: "Use to ship: tag"',
        'allowed-tools: Read Grep',
      ),
    );
    const getFileMode = (path) => statSync(project.path(`skills/my-skill/${path}`)).mode & 0o777;
    expect([getFileMode('SKILL.md'), getFileMode('scripts/go.sh')]).toEqual([0o600, 0o750]);
  });

  test('--fix preserves comments, and does not follow symlinks out of the project', async () => {
    const { project, home } = await createSandbox();
    const skillWithComment = buildSkillMarkdown('a', 'Go.', 'allowed-tools:\n  - Read # why\n');
    home.write({ 'b/SKILL.md': buildSkillMarkdown('B') });
    project.write({ 'skills/a/SKILL.md': skillWithComment, 'skills/b': { link: home.path('b') } });
    await project.reportsFailure('lint', '--fix');
    expect([project.read('skills/a/SKILL.md'), home.read('b/SKILL.md')]).toEqual([
      skillWithComment,
      buildSkillMarkdown('B'),
    ]);
  });

  test('skips installed skills, symlinked or copied, and terminates on a symlink cycle', async () => {
    const { project, registry } = await createSandbox();
    registry.publish('kit', '1.0.0', {
      'skills/b/SKILL.md': buildSkillMarkdown('b', '[gone](gone.md)'),
    });
    project.write({
      'skillyard.json': '{ "agents": ["kiro"] }',
      '.agents/skills/a/SKILL.md': buildSkillMarkdown('a'),
      'skills/x/to-y': { link: '../y' },
      'skills/y/to-x': { link: '../x' },
    });
    await project.ok('add', 'kit');
    expect(project.exists('.kiro/skills/b/SKILL.md')).toBe(true);
    expect(await project.json('lint')).toMatchObject({ skills: 1, diagnostics: [] });
  });

  test.each(['swarm', 'docker', 'skill'])(
    'reports no diagnostics for the first-party %s extension',
    async (name) => {
      const { project } = await createSandbox();
      expect(await project.json('lint', join(repositoryRoot, 'packages', name))).toMatchObject({
        skills: 1,
        diagnostics: [],
      });
    },
  );
});

describe('pack', () => {
  test('preserves exec bits and bytes, runs no script, and is reproducible', async () => {
    const { project } = await createSandbox();
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const asset = `skills/a/assets/${'語'.repeat(60)}.bin`;
    project.write({
      'package.json': `\ufeff${formatPackageJson({ scripts: { prepack: 'touch ran', prepare: 'touch ran' } })}`,
      'skills/a/SKILL.md': buildSkillMarkdown('a'),
      'skills/a/scripts/go.sh': { data: '#!/bin/sh\n', mode: 0o755 },
      [asset]: bytes,
      '.npmrc': '//host/:_authToken=0123456789012345678901234567890',
      '.skillyard/current/b/SKILL.md': buildSkillMarkdown('b'),
    });
    const { stdout, stderr } = await project.ok('pack');
    expect(stdout).toBe('acme-kit-1.0.0.tgz\n');
    expect(stderr).toContain('"prepack" script was not run');
    const secondPack = await project.at('skills').json('pack', '--out', '../out');
    expect(secondPack.files.map(({ path }) => path)).toEqual([
      'package.json',
      'skills/a/SKILL.md',
      asset,
      'skills/a/scripts/go.sh',
    ]);
    expect(readFileSync(secondPack.path)).toEqual(readFileSync(project.path(stdout.trim())));
    await runProgram('tar', ['xzf', secondPack.path], { cwd: project.path('out') });
    expect(statSync(project.path('out/package/skills/a/scripts/go.sh')).mode & 0o100).toBe(0o100);
    expect(readFileSync(project.path(`out/package/${asset}`))).toEqual(bytes);
    expect(project.exists('ran')).toBe(false);
  });

  const formatSkillWithDescription = (description) =>
    `---\nname: a\ndescription: ${description}\n---\nGo.`;
  test.each([
    [
      'an unquoted colon',
      { 'skills/a/SKILL.md': formatSkillWithDescription('Ship a build. Steps: tag, then push') },
      /SKILL.md:3: .*header-recovered/,
    ],
    [
      'a long description',
      { 'skills/a/SKILL.md': formatSkillWithDescription('a'.repeat(1100)) },
      /SKILL.md:3: .*description-too-long/,
    ],
    [
      'a files list that omits a reference',
      {
        'package.json': formatPackageJson({ files: ['dist', 'skills/a/SKILL.md'] }),
        'skills/a/SKILL.md': buildSkillMarkdown('a', 'See [the API](references/api.md).'),
        'skills/a/references/api.md': '',
      },
      /SKILL.md:5: skills\/a\/references\/api.md .*not-packed/,
    ],
    [
      'an ignored skill',
      { '.gitignore': 'b/', 'skills/b/SKILL.md': buildSkillMarkdown('b') },
      /skills\/b\/SKILL.md:1: .*not-packed/,
    ],
    [
      'a linked skill',
      { 'lib/b/SKILL.md': buildSkillMarkdown('b'), 'skills/b': { link: '../lib/b' } },
      /npm does not pack symlinks/,
    ],
    ['a .env file', { '.env': 'API_KEY=abc' }, /\.env:1: .*secret/],
    [
      'a dependency on a local directory',
      { 'package.json': formatPackageJson({ skillyard: { extensions: { b: '../b' } } }) },
      /bad-package/,
    ],
  ])('and publish reject %s', async (_, files, message) => {
    const { project, registry } = await createSandbox();
    project.write({
      'package.json': formatPackageJson(),
      'skills/a/SKILL.md': buildSkillMarkdown('a'),
      ...files,
    });
    expect((await project.fails('lint-failed', 'pack')).stderr).toMatch(message);
    expect((await project.fails('lint-failed', 'publish')).stderr).toMatch(message);
    expect([project.exists('acme-kit-1.0.0.tgz'), registry.requests]).toEqual([false, []]);
  });

  test('measures a description in characters, and warns about an omitted script', async () => {
    const { project } = await createSandbox();
    project.write({
      'package.json': formatPackageJson({ files: ['**/*.md'] }),
      'skills/a/SKILL.md': formatSkillWithDescription('語'.repeat(600)),
      'skills/a/scripts/lib.py': '',
    });
    expect((await project.json('pack', '--dry-run')).diagnostics).toMatchObject([
      { code: 'left-out' },
    ]);
    expect(project.exists('acme-kit-1.0.0.tgz')).toBe(false);
  });
});
