import matter from 'gray-matter';
import { describe, expect, test } from 'vitest';
import { createMemoryBlob } from '../../base/files/blob.ts';
import { parseSkill } from './parse.ts';

const parse = (text, path = 'a/SKILL.md') => parseSkill(createMemoryBlob(Buffer.from(text)), path);
const parseWithHeader = (lines, body = 'Body') => parse(`---\n${lines}\n---\n${body}`);
const parseWithKeys = (lines, body) => parseWithHeader(`name: a\ndescription: Hi\n${lines}`, body);
const formatDiagnostics = ({ diagnostics }) =>
  diagnostics.map((diagnostic) => `${diagnostic.severity} ${diagnostic.code}:${diagnostic.line}`);

describe('text that YAML would reject or drop is kept, with a warning on its line', () => {
  test.each([
    'Ship a build. Steps: tag, then push',
    'Fixes bug #12 quickly',
    '[beta] Sorts invoices',
    '[beta]',
    '"Quoted" words first',
    "'Tis the season",
    '*Bold* start',
    '&more to come',
    '!important notes',
    '@mentions and `code`',
    '{name} is replaced',
    '> quoted on one line',
    '- starts as a list',
    '#1 tool',
    'Ends with a colon:',
  ])('%s', (description) => {
    const result = parseWithHeader(`name: a\ndescription: ${description}`);
    expect(result.skill).toMatchObject({ description, needsRewrite: true });
    expect(result.diagnostics).toMatchObject([
      { code: 'header-recovered', path: 'a/SKILL.md', line: 3 },
    ]);
  });

  test('an invalid optional key does not affect other keys', () => {
    const result = parseWithKeys('argument-hint: [ticket] [branch]\nmetadata:\n  team: web');
    expect(result.skill.frontmatter).toMatchObject({
      'argument-hint': '[ticket] [branch]',
      metadata: { team: 'web' },
    });
    expect(formatDiagnostics(result)).toEqual(['warning header-recovered:4']);
  });

  test('a key with an unusual name survives recovery', () => {
    const { frontmatter } = parseWithKeys('x: [\ny: 1\n$schema: s\nrésumé: r').skill;
    expect(frontmatter).toMatchObject({ y: '1', $schema: 's', résumé: 'r' });
  });

  test.each([
    ['name: a\ndescription: One\ntwo three', 'One two three'],
    ['name: a\ndescription: Use when: one\n  and two', 'Use when: one and two'],
    ['name: a\n description: Indented', 'Indented'],
    ['Name: a\nDescription: Capitals', 'Capitals'],
    ['name: a\ndescription:\u00a0No-break space', 'No-break space'],
    ['name: a\n...\ndescription: After dots', 'After dots'],
    ['name:a\ndescription:No space', 'No space'],
    ['name: a\ndescription: First\ndescription: Second', 'First'],
  ])('%j', (lines, description) => {
    const { skill, diagnostics } = parseWithHeader(lines);
    expect(skill).toMatchObject({ name: 'a', description });
    expect(new Set(diagnostics.map(({ code }) => code))).toEqual(new Set(['header-recovered']));
  });
});

describe('valid YAML', () => {
  test.each([
    ['>\n  Sorts invoices\n  by due date.', 'Sorts invoices by due date.'],
    ['|-\n  One: 1\n  # two\n  ---', 'One: 1\n# two\n---'],
    ['\n  On the\n  next lines', 'On the next lines'],
    ['"Say \\"hi\\": now" # comment', 'Say "hi": now'],
    ['C# and a --- rule, see https://example.com', 'C# and a --- rule, see https://example.com'],
  ])('%j', (rawValue, description) => {
    const result = parseWithHeader(`name: a\ndescription: ${rawValue}`);
    expect(result).toMatchObject({ skill: { description, needsRewrite: false }, diagnostics: [] });
  });

  test.each(['1.10', '12:30', '2026-01-02', '010', '0x1F', '1e3', 'no', 'true', 'null', '~'])(
    '%s stays a string',
    (value) => {
      expect(parseWithKeys(`version: ${value}`).skill.frontmatter.version).toBe(value);
      expect(parseWithKeys(`metadata:\n  v: ${value}`).skill.frontmatter.metadata).toEqual({
        v: value,
      });
    },
  );

  test('a key may have any name', () => {
    const { frontmatter } = parseWithKeys('constructor: x\n__proto__:\n  title: y').skill;
    expect(Object.keys(frontmatter)).toEqual(['name', 'description', 'constructor', '__proto__']);
    expect(frontmatter.title).toBeUndefined();
  });
});

describe('file format variations', () => {
  const validText = '---\nname: a\ndescription: Hi\n---\nBody\n';

  test.each([
    ['a byte order mark and CRLF', `\ufeff${validText.replaceAll('\n', '\r\n')}`],
    ['CR alone', validText.replaceAll('\n', '\r')],
    ['trailing spaces', '--- \nname: a \ndescription: Hi\t\n---  \nBody\n'],
  ])('with %s parses identically', (_, text) => {
    const { needsRewrite, ...expected } = parse(validText).skill;
    expect(parse(text)).toMatchObject({ skill: expected, diagnostics: [] });
  });

  test.each([validText.replace('---', '---yaml'), validText.replace('\n---', '\n-----')])(
    '%j is rewritten',
    (text) => {
      expect(parse(text).skill).toMatchObject({ description: 'Hi', needsRewrite: true });
    },
  );

  test('lines are counted from the top of the file', () => {
    expect(parse(`\n\n${validText}`).skill).toMatchObject({
      keyLines: { name: 4, description: 5 },
      bodyLine: 7,
      needsRewrite: true,
    });
  });

  test.each([
    [validText, 'a/skill.md', 'a', ['warning file-name-case:1']],
    [validText, 'b/SKILL.md', 'a', ['warning name-mismatch:2']],
    [
      validText.replace('name: a', 'name: My Skill'),
      'my-skill/SKILL.md',
      'my-skill',
      ['warning name-format:2'],
    ],
    [validText.replace('name: a', 'name: ../../x'), 'x/SKILL.md', 'x', ['warning name-format:2']],
    [validText.replace('name: a\n', ''), 'Notes/SKILL.md', 'notes', ['warning missing-name:1']],
  ])('%j at %s is named %s', (text, path, name, expected) => {
    const result = parse(text, path);
    expect([result.skill.name, formatDiagnostics(result)]).toEqual([name, expected]);
  });

  test('the title is the key, else the first heading outside code, else the name', () => {
    const body = '```sh\n# comment\n```\n# Heading #';
    expect(parseWithKeys('title: Key', body).skill.title).toBe('Key');
    expect(parseWithKeys('', body).skill.title).toBe('Heading');
    expect(parseWithKeys('').skill.title).toBe('a');
  });
});

describe('an unusable file is one error', () => {
  test.each([
    ['', 'bad-header:1'],
    ['# Title', 'bad-header:1'],
    ['---\nname: a\n', 'bad-header:1'],
    [`---\ndescription: Hi${'\n'.repeat(60_000)}---`, 'bad-header:1'],
    ['---\n---\nBody', 'missing-description:1'],
    ['---\nname: a\ndescription: " "\n---\n', 'missing-description:3'],
    ['---\nname: "!"\ndescription: Hi\n---\n', 'bad-name:2'],
    [Buffer.from('---\nname: a\ndescription: café\n---\n', 'latin1'), 'bad-encoding:3'],
    [Buffer.from('\ufeff---\nname: a\ndescription: Hi\n---\n', 'utf16le'), 'bad-encoding:1'],
    [Buffer.from('---\nname: a\ndescription: Hi\n---\n', 'utf16le'), 'bad-encoding:1'],
  ])('%#', (text, expected) => {
    const result = parse(text);
    expect([result.skill, formatDiagnostics(result)]).toEqual([undefined, [`error ${expected}`]]);
  });
});

describe('guards around gray-matter', () => {
  test.each(['js', 'javascript', 'JS', ' js', 'coffee', 'json'])('---%s is not run', (language) => {
    expect(
      formatDiagnostics(parse(`---${language}\n{ description: (globalThis.ran = 'x') }\n---\n`)),
    ).toEqual(['error bad-header:1']);
    expect(globalThis.ran).toBeUndefined();
  });

  test.each(['constructor', 'toml', 'js'])('---%s is rejected even when empty', (language) => {
    expect(formatDiagnostics(parse(`---${language}\n---\n`))).toEqual(['error bad-header:1']);
  });

  test('its cache stays empty', () => {
    parseWithKeys('x: [');
    expect(matter.cache).toEqual({});
  });

  test.each([
    ['---\ndescription: Hi\n---text\nBody\n---\n', 'must stand alone'],
    ['---\ndescription: Hi\nBody', 'never closed'],
    ['description: Hi\n---\n', 'no header'],
    [`---\ndescription: Hi${'\n'.repeat(1001)}---\n`, 'gap'],
  ])('invalid input that it accepts is rejected: %#', (text, cause) => {
    expect(parse(text).diagnostics).toMatchObject([{ message: expect.stringContaining(cause) }]);
  });

  test.each(['', '\n', '---\nMore\n---\n', '-- item', `Gap${'\n'.repeat(2000)}`])(
    'the body is preserved: %#',
    (body) => {
      expect(parseWithKeys('excerpt_separator: M', body).skill).toMatchObject({
        body,
        needsRewrite: false,
      });
    },
  );

  test('a header of comments alone has no description', () => {
    expect(formatDiagnostics(parseWithHeader('# description: Hi'))).toEqual([
      'error missing-description:1',
    ]);
  });

  test('an invalid header parses identically the second time', () => {
    const [first, second] = [1, 2].map(() => parseWithHeader('name: a\ndescription: b: c'));
    expect(second).toEqual(first);
    expect(second.skill.description).toBe('b: c');
  });

  test('aliases do not expand exponentially or recursively', () => {
    const createAliasLevel = (depth) =>
      `k${depth + 1}: &k${depth + 1} [${`*k${depth},`.repeat(9)}]`;
    const aliasLines = [
      'k0: &k0 [x]',
      ...Array.from({ length: 9 }, (_, depth) => createAliasLevel(depth)),
      'l: &l [*l]',
    ];
    expect(JSON.stringify(parseWithKeys(aliasLines.join('\n')).skill).length).toBeLessThan(2000);
  });
});

describe('limits', () => {
  test('a description is counted in code points', () => {
    const checkDescription = (text) =>
      formatDiagnostics(parseWithHeader(`name: a\ndescription: ${text}`));
    expect([checkDescription('語'.repeat(600)), checkDescription('😀'.repeat(1024))]).toEqual([
      [],
      [],
    ]);
    expect(checkDescription('a'.repeat(1025))).toEqual(['warning description-too-long:3']);
  });

  test('a file over 2 MiB is rejected without being read', () => {
    const { diagnostics } = parseSkill({ size: 2 * 1024 * 1024 + 1 }, 'a/SKILL.md');
    expect(diagnostics).toMatchObject([
      { code: 'limit-exceeded', message: expect.stringContaining('2 MiB') },
    ]);
  });

  test('a header may have 64 KiB', () => {
    expect(parseWithKeys(`x: ${'y'.repeat(65_000)}`).diagnostics).toEqual([]);
    expect(parseWithKeys(`x: ${'y'.repeat(65_536)}`).diagnostics[0].message).toContain('64 KiB');
  });

  test('deep nesting is kept as text', () => {
    const nestedValue = '['.repeat(20_000) + ']'.repeat(20_000);
    expect(parseWithKeys(`x: ${nestedValue}`).skill.frontmatter.x).toBe(nestedValue);
  });
});

test.each([
  'Read Bash(git add, commit *)',
  'Read, Bash(git add, commit *)',
  '\n  - Read\n  - Bash(git add, commit *)',
  '\n- Read\n- Bash(git add, commit *)',
  '["Read", "Bash(git add, commit *)"]',
  '[Read, Bash(git add, commit *)]',
  '>\n  Read\n  Bash(git add, commit *)',
])('allowed-tools: %j', (rawValue) => {
  expect(parseWithKeys(`allowed-tools: ${rawValue}`).skill.allowedTools).toEqual([
    'Read',
    'Bash(git add, commit *)',
  ]);
});

test.each([
  ["['Azure MCP/docs']", ['Azure MCP/docs']],
  ['Read, Azure MCP/docs', ['Read', 'Azure MCP/docs']],
  ['[Read, Web Search]', ['Read', 'Web Search']],
  ['Read azure/docs', ['Read', 'azure/docs']],
  ['[Read Grep]', ['Read', 'Grep']],
])('allowed-tools: %s is %j', (rawValue, tools) => {
  expect(parseWithKeys(`allowed-tools: ${rawValue}`).skill.allowedTools).toEqual(tools);
});
