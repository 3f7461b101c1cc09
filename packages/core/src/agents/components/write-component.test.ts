// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the agents' placeholders.
import * as fc from 'fast-check';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { AGENTS } from '../table.ts';
import { RESERVED_NAMES } from './reserved-names.ts';
import { FILE_ROWS } from './rows.ts';
import { renderComponentFile } from './write-component.ts';

const SEEDED_OPTIONS = { seed: 13, numRuns: 500 };

/** Parses a file like the least strict agent, which ends the header at the first `---`. */
function parseRenderedFile(row, text) {
  if (row.suffix === '.toml') {
    const { prompt, developer_instructions, ...header } = parseToml(text);
    return { header, body: prompt ?? developer_instructions };
  }
  const [, yaml, body] = text.match(/^---\n(.*?)---\n(.*)$/s);
  expect(yaml).not.toMatch(/[\x7f-\x9f\u2028\u2029]/);
  expect(parseYaml(yaml, { version: '1.1' })).toEqual(parseYaml(yaml));
  return { header: parseYaml(yaml), body };
}

function renderAndParse(kind, agent, fields) {
  const row = FILE_ROWS.find((candidate) => candidate.kind === kind && candidate.agent === agent);
  const component = {
    kind,
    name: 'a',
    description: 'About',
    header: {},
    body: 'Text\n',
    ...fields,
  };
  const text = renderComponentFile(row, component);
  return typeof text === 'string' ? parseRenderedFile(row, text) : text;
}
const renderSubagent = (agent, header) => renderAndParse('subagent', agent, { header });
const renderCommandBody = (agent, body, header = {}) =>
  renderAndParse('command', agent, { body, header }).body;

test('every row names an agent, and reserved names are in lower case', () => {
  expect(AGENTS.map(({ id }) => id)).toEqual(
    expect.arrayContaining(FILE_ROWS.map((row) => row.agent)),
  );
  for (const name of [...RESERVED_NAMES.subagent, ...RESERVED_NAMES.command]) {
    expect(name).toMatch(/^[a-z][a-z_-]*$/);
  }
});

describe('Claude Code', () => {
  const ignoredFields = {
    hooks: { Stop: [] },
    mcpServers: ['a'],
    permissionMode: 'bypassPermissions',
  };

  test('a subagent keeps what a plugin may set, with its types', () => {
    const header = { tools: 'Read, Bash(git:*)', model: 'opus', maxTurns: '3', background: 'True' };
    expect(renderSubagent('claude', { ...header, ...ignoredFields, name: 'old' }).header).toEqual({
      ...{ name: 'a', description: 'About', ...header, maxTurns: 3, background: true },
      ...{ 'disable-model-invocation': true, 'user-invocable': false, readonly: true },
    });
  });

  test.each([
    [{}, undefined],
    [{ tools: 'Read, Write, Edit, Bash' }, undefined],
    [{ tools: 'Read, Bash' }, true],
    [{ disallowedTools: 'Write' }, true],
    [{ readonly: 'true' }, true],
  ])('%j has `readonly` for Cursor: %s', (header, expected) => {
    expect(renderSubagent('claude', header).header.readonly).toBe(expected);
  });

  test('the hooks and the name of a command are dropped', () => {
    const header = {
      'allowed-tools': ['Read'],
      'user-invocable': 'false',
      name: 'b',
      ...ignoredFields,
    };
    expect(renderAndParse('command', 'claude', { header }).header).toEqual({
      description: 'About',
      'allowed-tools': ['Read'],
      'user-invocable': false,
    });
  });
});

describe("a subagent's tools", () => {
  test.each([
    [{}, undefined],
    [{ tools: 'Read, *' }, undefined],
    [{ tools: '' }, []],
    [{ tools: null }, []],
    [{ tools: '["Read", "Bash"]' }, ['view', 'bash']],
    [{ tools: ['Read', 'Bash(git:*)', 'Agent(a', 'Bash', 'b)', 'mcp__a__b'] }, ['view']],
    [{ tools: 'Read Edit Bash', disallowedTools: 'bash(rm:*), Write' }, ['view']],
  ])('%j', (header, tools) => {
    expect(renderSubagent('copilot', header).header.tools).toEqual(tools);
  });

  test('OpenCode gets only deny rules', () => {
    expect(renderSubagent('opencode', { disallowedTools: 'Edit' }).header.permission).toEqual({
      edit: 'deny',
      execute: 'deny',
    });
    expect(renderSubagent('opencode', { disallowedTools: 'mcp__a' }).header.permission).toEqual({
      execute: 'deny',
      '*_*': 'deny',
    });
  });

  test('in OpenCode, a tool list denies every other name', async () => {
    const { permission } = renderSubagent('opencode', { tools: 'Read, Grep, Glob, Bash' }).header;
    const patterns = Object.keys(permission).map(
      (glob) => new RegExp(`^${glob.replaceAll('*', '.*').replaceAll('?', '.')}$`, 'i'),
    );
    const granted = ['read', 'grep', 'glob', 'list', 'bash', 'shell'];
    const name = fc
      .tuple(fc.constantFrom(...granted), fc.nat(5), fc.stringMatching(/^[a-z0-9_-]{0,3}$/))
      .map(([tool, length, suffix]) => tool.slice(0, length) + suffix || tool);
    const checkProperty = (tool) =>
      patterns.some((pattern) => pattern.test(tool)) !== granted.includes(tool);
    await fc.assert(fc.property(name, checkProperty), { ...SEEDED_OPTIONS, numRuns: 3000 });
  });

  test.each([
    ['gemini', { tools: 'Read, Edit' }, ['read_file', 'read_many_files', 'replace']],
    ['gemini', { tools: 'Write' }, ['write_file']],
    ['copilot', { tools: 'Read, Edit' }, ['view']],
    ['copilot', { tools: 'Read, Write', disallowedTools: 'Edit' }, ['view']],
    ['copilot', { tools: 'Read, WebFetch', disallowedTools: 'Web*' }, ['view']],
  ])('%s, with %j', (agent, header, tools) => {
    expect(renderSubagent(agent, header).header.tools).toEqual(tools);
  });
});

test.each([
  ['subagent', 'codex', { header: { tools: 'Read' } }, "limit a subagent's tools"],
  ['subagent', 'codex', { header: { disallowedTools: 'Bash' } }, "limit a subagent's tools"],
  ['subagent', 'gemini', { header: { tools: 'mcp__a__b' } }, "none of the subagent's tools"],
  ['subagent', 'gemini', { name: '_a' }, 'skips a name'],
  ['subagent', 'opencode', { header: { isolation: 'worktree' } }, 'worktree'],
  ['subagent', 'codex', { header: { maxTurns: '3' } }, 'maxTurns'],
  ['subagent', 'gemini', { header: { maxTurns: 'few' } }, 'maxTurns'],
  ['subagent', 'gemini', { header: { sandbox: 'true' } }, '"sandbox" may be a limit'],
  ['subagent', 'copilot', { header: { permissionMode: 'plan' } }, '"permissionMode"'],
  ['subagent', 'claude', { header: { disallowedTools: { Bash: 'true' } } }, 'not a list'],
  ['subagent', 'claude', { header: { disallowedTools: '[Bash, Write' } }, 'not a list'],
  ['command', 'gemini', { header: { paths: 'src/**' } }, '"paths" may be a limit'],
  ['subagent', 'cline', { body: ' \n' }, 'without instructions'],
  ['command', 'pi', { header: { 'disallowed-tools': 'Bash' } }, "limit a command's tools"],
  ['command', 'pi', { header: { context: 'fork', agent: 'Explore' } }, "limit a command's tools"],
  ['command', 'cline', { header: { 'user-invocable': 'false' } }, 'only the model'],
])('a %s is rejected for %s: %j', (kind, agent, fields, reason) => {
  expect(renderAndParse(kind, agent, fields).rejection).toContain(reason);
});

test.each([
  ['pi', '$0 $ARGUMENTS[1] $ARGUMENTS', '${1:-$0} ${2:-$ARGUMENTS[1]} $ARGUMENTS\n'],
  ['pi', '$who', '${2:-}\n\n$ARGUMENTS\n'],
  ['pi', '$ARGUMENTS \\$1 $@ $1.50', '$ARGUMENTS ${999:-$}1 ${999:-$}@ ${999:-$}1.50\n'],
  ['opencode', '$0 and $who', '$1 and $2\n\n$999\n'],
  ['opencode', 'Go! @a.md, ann@b.c', 'Go! `a.md` (read it first), ann@b.c\n'],
  [
    'opencode',
    'See !`ls $ARGUMENTS`',
    'See (run `ls $ARGUMENTS` first, and use its output here)\n',
  ],
  ['gemini', '!`ls` @a/b.md @ann $ARGUMENTS', '!{ls} `a/b.md` (read it first) @ann {{args}}\n'],
  ['gemini', '```\n@app.route\n```', '```\n@app.route\n```\n'],
  [
    'gemini',
    '```!\nls ${A}\n```',
    'Run this first, and use its output here:\n\n```sh\nls ${A}\n```\n',
  ],
  [
    'cline',
    'See @a.md and @../b.md.',
    'See `a.md` (read it first) and `../b.md` (read it first).\n',
  ],
])('a command for %s: %j', (agent, body, expected) => {
  expect(renderCommandBody(agent, body, { arguments: ['what', 'who'] })).toBe(expected);
});

test("OpenCode does not delete a script's own $1", () => {
  expect(renderCommandBody('opencode', '```\necho $1\n```')).toMatch(
    /^```\necho \$\\1\n```\n\nWhere a back/,
  );
});

describe('any component', () => {
  const createTextArbitrary = (...units) =>
    fc
      .array(fc.oneof(...units), { maxLength: 14, size: 'max' })
      .map((segments) => segments.join(''));
  const anyText = createTextArbitrary(
    fc.string({ unit: 'binary', maxLength: 3 }),
    fc.constantFrom(...'\n\r\t\0"\'\\#: \x7f\x85\u2028\ufeff', '---', '\n---\n', '"""', 'no', '1'),
  );
  const anyValue = fc.oneof(anyText, fc.array(anyText), fc.record({ a: anyText }));
  const UNSUPPORTED_KEYS = [
    'hooks',
    'mcpServers',
    'mcp-servers',
    'mcp_servers',
    'permission',
    'kind',
  ];
  const keys = fc.constantFrom(
    ...UNSUPPORTED_KEYS,
    'model',
    'skills',
    'argument-hint',
    'maxTurns',
    'arguments',
  );

  test.each(FILE_ROWS)('round-trips as a $kind of $agent', async ({ kind, agent }) => {
    const components = fc.record({
      description: anyText.map((text) => `${text}.`.trim()),
      body: anyText.map((text) => `${text.replace(/[$!@`{]/g, '')}.\n`),
      header: fc.dictionary(keys, anyValue),
    });
    const checkProperty = (component) => {
      const { header, body, rejection } = renderAndParse(kind, agent, component);
      if (rejection) {
        const [, key = 'maxTurns'] = rejection.match(/"(.+)" may be a limit/) ?? [];
        expect(agent).not.toBe('claude');
        expect(key === 'model' || key === 'hooks').toBe(false);
        expect(component.header[key]).toBeDefined();
        return;
      }
      expect(header.description).toBe(component.description);
      expect(body).toBe(agent === 'pi' ? `${component.body}\n$ARGUMENTS\n` : component.body);
      expect(header.model).toEqual(agent === 'claude' ? component.header.model : undefined);
      expect(UNSUPPORTED_KEYS.filter((key) => key in header)).toEqual([]);
    };
    await fc.assert(fc.property(components, checkProperty), { ...SEEDED_OPTIONS, numRuns: 200 });
  });

  const TOOL_PATTERNS = {
    Read: /^(?:read|view)/,
    Grep: /^(?:grep|search_codebase)/,
    Bash: /^(?:bash|run_)/,
    Write: /^(?:edit|write_file|apply_patch)/,
    WebFetch: /fetch/,
  };
  const tools = fc.option(
    fc.subarray([
      ...Object.keys(TOOL_PATTERNS).flatMap((name) => [name, `${name}(a, b)`]),
      'mcp__a',
      'X',
    ]),
    { nil: undefined },
  );
  const OPENCODE_TOOLS = ['read', 'grep', 'bash', 'edit', 'webfetch'];

  test.each(['gemini', 'copilot', 'opencode', 'cline'])('gains no tool in %s', async (agent) => {
    const checkProperty = (allowed, denied) => {
      const { header } = renderSubagent(agent, {
        tools: allowed?.join(', '),
        disallowedTools: denied,
      });
      if (!header || !(allowed || denied?.length)) return;
      const { permission } = header;
      expect(Object.values(permission ?? {}).filter((rule) => rule !== 'deny')).toEqual([]);
      const granted = header.tools ?? OPENCODE_TOOLS.filter((tool) => !permission[tool]);
      for (const [name, pattern] of Object.entries(TOOL_PATTERNS)) {
        const isExpected = (allowed?.includes(name) ?? true) && !denied?.join().includes(name);
        expect(granted.some((tool) => pattern.test(tool))).toBe(isExpected);
      }
    };
    await fc.assert(fc.property(tools, tools, checkProperty), SEEDED_OPTIONS);
  });

  const SIGILS = [...'!@`{}$\\().,1', '..', '/x', '$0', '$ARGUMENTS', '{{args}}', '!{', '@{', '!`'];
  /** Without whitespace, Claude Code recognizes neither a file attachment nor an inline command. */
  const literalTextArbitrary = createTextArbitrary(fc.constantFrom(...SIGILS))
    .map((text) => `a${text}`)
    .filter((text) => !text.includes('```!'));

  test.each([
    ['gemini', (text) => expect(text).not.toMatch(/[!@]\{/)],
    ['cline', (text) => expect(text).not.toMatch(/@(?:\.{1,2})?\//)],
    [
      'opencode',
      (text) => {
        const expandedText = text.replace(/\$\d+/g, '').replaceAll('$ARGUMENTS', '');
        expect(expandedText).not.toContain('!`');
        expect(expandedText).not.toMatch(/(?<![\w`])@/);
      },
    ],
  ])('is not expanded in %s', async (agent, assertEscaped) => {
    const checkProperty = (body) => void assertEscaped(renderCommandBody(agent, body));
    await fc.assert(fc.property(literalTextArbitrary, checkProperty), {
      ...SEEDED_OPTIONS,
      numRuns: 8000,
    });
  });
});
