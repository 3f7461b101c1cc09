import { describe, expect, test } from 'vitest';
import { buildSkillMarkdown } from '../../../../test/support/archive.ts';
import { createMemoryBlob } from '../base/files/blob.ts';
import { lintTree } from './lint.ts';

const PATH = 'skills/a/SKILL.md';
const GITHUB_TOKEN = `ghp_${'q7Rt'.repeat(9)}`;

function lintFiles(files, options) {
  const allFiles = { 'package.json': '{"name":"@acme/kit","version":"1.0.0"}', ...files };
  const entries = Object.entries(allFiles).map(([path, value]) => [
    path,
    { ...createMemoryBlob(Buffer.from(value.data ?? value)), executable: value.mode === 0o755 },
  ]);
  return lintTree(new Map(entries), options);
}

const summarizeFindings = (findings) => findings.map(({ code, line }) => `${code}:${line}`);
const createSkillWithHeader = (lines) => `---\n${lines}\n---\nSteps.\n`;
const createSkillWithDescription = (text) => createSkillWithHeader(`name: a\ndescription: ${text}`);

describe('a SKILL.md', () => {
  test.each([
    [buildSkillMarkdown('a'), []],
    [buildSkillMarkdown('a').replaceAll('\n', '\r\n'), []],
    [buildSkillMarkdown('a', 'Go.', 'argument-hint: "[x]"\nmodel: fast\nversion: 1.10\n'), []],
    [createSkillWithDescription('語'.repeat(600)), []],
    [createSkillWithDescription('Use to ship. Steps: tag, then push'), ['header-recovered:3']],
    [createSkillWithDescription(`Use ${'a'.repeat(1100)}`), ['description-too-long:3']],
    [createSkillWithDescription('Formats SQL.'), ['no-trigger:3']],
    [createSkillWithDescription('TODO'), ['placeholder:3']],
    [createSkillWithDescription('Todo lists. Use when planning.'), []],
    [`\ufeff${buildSkillMarkdown('a')}`, ['header-start:1']],
    [`\n${buildSkillMarkdown('a')}`, ['header-start:1']],
    [createSkillWithDescription('Use\x1b it.'), ['bad-header:3']],
    ['# No header', ['bad-header:1']],
    [createSkillWithHeader('name: a'), ['missing-description:1']],
    [createSkillWithHeader('description: Use it.'), ['missing-name:1']],
    [createSkillWithHeader('name: A\ndescription: Use it.'), ['name-format:2']],
    [buildSkillMarkdown('b'), ['name-mismatch:2']],
    [buildSkillMarkdown('a', 'Go.', 'compatibility: ""\n'), ['bad-compatibility:4']],
    [
      buildSkillMarkdown('a', 'Go.', `compatibility: ${'c'.repeat(501)}\n`),
      ['bad-compatibility:4'],
    ],
    [buildSkillMarkdown('a', 'Go.', 'metadata:\n  tags: [x]\n'), ['bad-metadata:4']],
    [buildSkillMarkdown('a', 'Go.', 'allowed-tools: Read, Grep\n'), ['allowed-tools-format:4']],
    [buildSkillMarkdown('a', 'Go.', 'allowed-tools: Read Bash(git add, commit)\n'), []],
    [buildSkillMarkdown('a', 'Go.', 'allowed_tools: Read\n'), ['unknown-key:4']],
    [buildSkillMarkdown('a', ''), ['empty-body:1']],
    [buildSkillMarkdown('a', 'Step.\n'.repeat(501)), ['body-too-long:5']],
    [buildSkillMarkdown('a', 'Go.\n\nTODO: write this'), ['placeholder:7']],
    [buildSkillMarkdown('a', 'Search for `TODO:` comments.\n```\nTODO: x\n```'), []],
    [buildSkillMarkdown('a', 'Go\u{e0041}.'), ['hidden-text:5']],
    [buildSkillMarkdown('a', 'Go\u{e0041}. skillyard-ignore hidden-text'), ['hidden-text:5']],
  ])('%#: %j reports %j', (text, expected) => {
    expect(summarizeFindings(lintFiles({ [PATH]: text }))).toEqual(expected);
  });

  test('names the agents that would drop it', () => {
    const getFirstMessage = (text) => lintFiles({ [PATH]: text })[0].message;
    expect(getFirstMessage(createSkillWithDescription('Use it: now'))).toMatch(
      /Copilot, pi and Cline/,
    );
    expect(getFirstMessage(`\ufeff${buildSkillMarkdown('a')}`)).toMatch(/Codex/);
  });
});

describe('links', () => {
  const lintLinks = (body, options) =>
    lintFiles(
      {
        [PATH]: buildSkillMarkdown('a', body),
        'skills/a/references/my api.md': '',
        'skills/x.md': '',
      },
      options,
    );

  test.each([
    '[a](references/my%20api.md#top) [b](<./references/my api.md>) [c](references/) [d](../x.md)',
    '[a](https://example.com/x.md) [b](#top) [c](mailto:a@example.com) [title](url) [runbook](wiki/deploys) [e]({dir}/x.md)',
    '`[a](gone.md)`\n\n```\n[a](gone.md)\n```\nRun scripts/of-the-user.sh',
    '[a](gone.md) <!-- skillyard-ignore broken-link -->',
  ])('%j has no findings', (body) => {
    expect(lintLinks(body)).toEqual([]);
  });

  test('to a missing file are errors on their own line', () => {
    const body =
      'One\ntwo [a](gone.md)\n\n![b](assets/b.png)\n\n[c][ref]\n\n[ref]: ../../../out.md';
    expect(summarizeFindings(lintLinks(body))).toEqual([
      'broken-link:6',
      'broken-link:8',
      'broken-link:10',
    ]);
  });

  test('with the wrong letter case suggest the correct path', () => {
    expect(lintLinks('[a](../X.md)')[0].fix).toContain('skills/x.md');
  });

  test('and mentions of a file that was not packed name that file', () => {
    const isOmittedFromTarball = (path) => path === 'skills/a/scripts/go.sh';
    expect(lintLinks('Run `./scripts/go.sh`.', { isOmittedFromTarball })).toMatchObject([
      { code: 'not-packed', message: expect.stringContaining('skills/a/scripts/go.sh') },
    ]);
  });
});

describe('other files', () => {
  const lintExtraFile = (path, data) =>
    summarizeFindings(lintFiles({ [PATH]: buildSkillMarkdown('a'), [path]: data }));
  const createPrivateKey = (data) => `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${data}\n`;

  test.each([
    ['skills/a/scripts/go.sh', '#!/bin/sh\n', ['not-executable:1']],
    ['skills/a/scripts/go.sh', { data: '#!/bin/sh\n', mode: 0o755 }, []],
    ['skills/a/scripts/go', { data: '#!/bin/sh\r\n', mode: 0o755 }, ['script-line-ends:1']],
    ['skills/a/scripts/module.py', 'import os\n', []],
    ['skills/a/assets/x/SKILL.md', buildSkillMarkdown('x'), ['nested-skill:1']],
    ['skills/a/aux.md', '', ['unsafe-entry:1']],
    ['skills/a/skill.md', '', ['unsafe-entry:1']],
    ['skills/more/a/SKILL.md', buildSkillMarkdown('a'), ['duplicate-name:2']],
    ['README.md', `\ntoken: ${GITHUB_TOKEN}`, ['secret:2']],
    ['README.md', `ghp_${'x'.repeat(36)} AKIAIOSFODNN7EXAMPLE`, []],
    ['skills/a/id', createPrivateKey('MIIE'.repeat(16)), ['secret:1']],
    ['skills/a/id.md', createPrivateKey('...'), []],
    ['.env', 'PORT=1\nDB_PASSWORD=hunter2\n', ['secret:2']],
    ['.env.example', 'DB_PASSWORD=hunter2\n', []],
  ])('%#: %s', (path, data, expected) => {
    expect(lintExtraFile(path, data)).toEqual(expected);
  });

  test('an unknown key in several skills is reported once', () => {
    const [a, b] = ['a', 'b'].map((name) => buildSkillMarkdown(name, 'Go.', 'origin: us\n'));
    expect(lintFiles({ [PATH]: a, 'skills/b/SKILL.md': b })).toMatchObject([
      { code: 'unknown-key', message: expect.stringContaining('2 skills') },
    ]);
  });

  test('a finding never contains the secret', () => {
    const findings = lintFiles({ [PATH]: buildSkillMarkdown('a', GITHUB_TOKEN) });
    expect(summarizeFindings(findings)).toEqual(['secret:5']);
    expect(JSON.stringify(findings)).not.toContain(GITHUB_TOKEN);
  });
});

describe('a package', () => {
  const lintPackageJson = (fields, files = {}) =>
    summarizeFindings(
      lintFiles({
        'package.json': JSON.stringify({ name: 'kit', version: '1.0.0', ...fields }),
        ...files,
      }),
    );

  test('requires skills or dependencies', () => {
    expect(lintPackageJson({})).toEqual(['no-skills:1']);
    expect(lintPackageJson({ skillyard: { extensions: { other: '^1.0.0' } } })).toEqual([]);
  });

  test('may be one skill of any name', () => {
    expect(lintPackageJson({}, { 'SKILL.md': buildSkillMarkdown('other') })).toEqual([]);
  });

  test.each([
    [{ name: 'Kit' }, 'bad-package:1'],
    [{ version: '1.0' }, 'bad-package:1'],
    [{ skillyard: { extensions: 3 } }, 'bad-package:1'],
    [{ pi: { skills: ['skills', 'gone'] } }, 'empty-declaration:1'],
  ])('%j is rejected', (fields, expected) => {
    expect(lintPackageJson(fields, { [PATH]: buildSkillMarkdown('a') })).toEqual([expected]);
  });
});

describe('files that a skill references', () => {
  const script = { 'skills/a/scripts/go.py': '#!/usr/bin/env python3\n' };
  test.each([
    ['Read `references/x.md`.', {}, ['missing-file:5']],
    ['Run `scripts/build.sh` in their project.', {}, []],
    ['Read `Forms.md`.', { 'skills/a/forms.md': '' }, ['missing-file:5']],
    ['Read [it](Forms).', { 'skills/a/forms/a.md': '' }, ['broken-link:5']],
    ['Read [it](Forms.md).', { 'skills/a/forms.md': '' }, ['broken-link:5']],
    [
      'Go.',
      { 'skills/a/references/x.md': '\n[a](gone.md) [b](references/x.md)' },
      ['missing-file:2'],
    ],
    ['Go.', { 'skills/a/assets/x.md': '[a](gone.md)' }, []],
    [`Use postgres://app:${'Zq81rT0x'}@db.acme.io/a`, {}, ['secret:5']],
    ['Use postgres://user:password@db.acme.io/a or redis://:abc123def@localhost', {}, []],
    ['Open /Users/mira/notes.txt', {}, ['home-path:5']],
    ['Open C:\\Users\\mira\\notes.txt', {}, ['home-path:5']],
    ['Open /home/user/a, GET /users/mira/posts or https://a.example/home/mira/', {}, []],
    ['Run `python3 scripts/go.py`; `scripts/go.py` is quick.', script, []],
    ['```\nuv run "$DIR/scripts/go.py" --all\n```', script, []],
    ['Run `python3 scripts/go.py`, or `./scripts/go.py`.', script, ['not-executable:1']],
    ['Run `python3 x.py`, then:\n```\nscripts/go.py\n```', script, ['not-executable:1']],
  ])('%j with %j reports %j', (body, files, expected) => {
    expect(
      summarizeFindings(lintFiles({ [PATH]: buildSkillMarkdown('a', body), ...files })),
    ).toEqual(expected);
  });

  test.each([
    [createSkillWithDescription('Create a Spring project'), []],
    [createSkillWithDescription('Scaffold the backend'), []],
    [createSkillWithDescription('Spring project helper'), ['no-trigger:3']],
    [buildSkillMarkdown('a', 'Go.', "allowed-tools: ['Azure MCP/docs']\n"), []],
    [
      buildSkillMarkdown('a', 'Go.', 'allowed-tools: Read, Bash(git add:*\n'),
      ['allowed-tools-syntax:4'],
    ],
  ])('%j reports %j', (text, expected) => {
    expect(summarizeFindings(lintFiles({ [PATH]: text }))).toEqual(expected);
  });
});

test("a package's settings set the level of a rule, but never lower one that protects users", () => {
  const settings = { 'name-mismatch': 'warning', 'broken-link': 'off', secret: 'off', typo: 'off' };
  const findings = lintFiles({
    'package.json': JSON.stringify({
      name: 'kit',
      version: '1.0.0',
      skillyard: { lint: settings },
    }),
    [PATH]: buildSkillMarkdown('b', `[a](gone.md) ${GITHUB_TOKEN}`),
  });
  expect(findings.map(({ code, severity }) => `${severity} ${code}`)).toEqual([
    'warning name-mismatch',
    'error secret',
    'warning lint-setting',
    'warning lint-setting',
  ]);
});
