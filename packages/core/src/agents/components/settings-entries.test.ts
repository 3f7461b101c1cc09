import * as fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml, stringify as toToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { listServerRows } from './rows.ts';
import { parseSettingsEntries, updateSettingsEntries } from './settings-entries.ts';

const { codex, gemini, copilot, opencode } = Object.fromEntries(
  listServerRows().map((row) => [row.agent, row]),
);
const NO_ENTRIES = new Map();
const DB_ENTRY = { command: 'node', args: ['db.cjs'], env: { A: 'b' } };
const createEntries = (value = DB_ENTRY) => new Map([['db', value]]);
const createManagedEntry = (value) => ({ isManaged: true, isEdited: false, value });

const triviaArbitrary = fc.constantFrom(
  ...['', '', ' ', '\n', '\n  ', '\n\t', '\n\n    ', ' \n'],
  ...[' // a, "note" } \n', '\n  // note\n  ', '/* {, */', ' /* a\n b */ '],
);
const createJsonObjectArbitrary = (properties) =>
  fc
    .tuple(properties, fc.iterator(triviaArbitrary, { minLength: Infinity }), fc.boolean())
    .map(([list, triviaIterator, hasComma]) => {
      const getNextTrivia = () => triviaIterator.next().value;
      const members = list.map(
        ([key, value]) => `${getNextTrivia()}"${key}":${getNextTrivia()}${value}${getNextTrivia()}`,
      );
      return `{${members.join(',')}${hasComma && list.length ? ',' : ''}${getNextTrivia()}}`;
    });
const createSubsetArbitrary = (list) => fc.shuffledSubarray(list);
const jsonServers = createJsonObjectArbitrary(
  createSubsetArbitrary([
    ['mine', '{"url": "http://localhost/a"}'],
    ['other', '{\n"command": "x" // why\n}'],
  ]),
);
const jsonRoot = createJsonObjectArbitrary(
  jsonServers.chain((servers) =>
    createSubsetArbitrary([
      ['mcpServers', servers],
      ['theme', '"a//b"'],
      ['nested', '{"mcpServers": {}}'],
    ]),
  ),
);
const jsonFile = fc
  .tuple(
    triviaArbitrary,
    fc.oneof({ arbitrary: jsonRoot, weight: 9 }, fc.constant('')),
    triviaArbitrary,
  )
  .map((segments) => segments.join(''));

const tomlFile = fc
  .tuple(
    createSubsetArbitrary([
      '# [mcp_servers.db] # skillyard:00000000',
      'model = "o\\"#" # note',
      'big = 9007199254740993',
      'day = 2024-01-02',
      'text = """\n[mcp_servers.db] # skillyard:00000000\n""""',
      "raw = '''\n[x]\\'''",
      'list = [\n  [1], # one\n\n  ["]"],\n]',
      '',
    ]),
    fc.oneof(
      fc.constant(['mcp_servers.dotted.command = "x"']),
      createSubsetArbitrary([
        '[mcp_servers]\ninline = { command = "x", env = { A = "b" } }',
        '[ mcp_servers . "mine" ] # mine\n\tcommand = "x"',
        '[[skills.config]]\npath = "a"\nenabled = false',
        '# the end',
        '  ',
      ]),
    ),
    fc.constantFrom('', '\n', '\n\n', '\n\n\n'),
  )
  .map(([top, tables, end]) => [...top, ...tables].join('\n') + end);

const createEncodingArbitrary = (file) =>
  fc.option(
    fc
      .tuple(fc.constantFrom('', '\uFEFF'), file, fc.constantFrom('\n', '\r\n'))
      .map(([bom, text, lineEnd]) => bom + text.replaceAll('\n', lineEnd)),
    { nil: undefined, freq: 20 },
  );
const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' }));
const entry = fc.record(
  { command: text, args: fc.array(text), env: fc.record({ A: text }) },
  { requiredKeys: ['command'], noNullPrototype: true },
);
const entriesArbitrary = fc
  .array(fc.tuple(fc.constantFrom('db', 'a-b', '7', 'constructor', 'mine'), entry))
  .map((entries) => new Map(entries));

describe.each([
  ['JSON', gemini, jsonFile, parseJsonc],
  ['TOML', codex, tomlFile, parseToml],
])('%s', (format, row, file, parse) => {
  test('removing the managed entries after any changes restores the original bytes', async () => {
    const property = fc.property(
      createEncodingArbitrary(file),
      fc.array(entriesArbitrary),
      (original, steps) => {
        const unmanagedEntries = parseSettingsEntries(row, original ?? '');
        let text = original;
        for (const step of steps) {
          text = updateSettingsEntries(row, text, step);
          const addedEntries = [...step].map(([name, value]) => [name, createManagedEntry(value)]);
          expect(Object.fromEntries(parseSettingsEntries(row, text ?? ''))).toEqual(
            Object.fromEntries([...addedEntries, ...unmanagedEntries]),
          );
          expect(updateSettingsEntries(row, text, step)).toBe(text);
          if (original?.includes('\r\n')) expect(text).not.toMatch(/[^\r]\n/);
          if (text)
            expect(updateSettingsEntries(row, text, NO_ENTRIES) === undefined).toBe(
              original === undefined,
            );
        }
        expect(updateSettingsEntries(row, text, NO_ENTRIES)).toBe(original);
      },
    );
    await fc.assert(property, { seed: 13, numRuns: 500 });
  });

  test.each([
    ['a value', (text) => text.replace('db.cjs', 'mine.cjs')],
    [
      'a comment',
      (text) =>
        text.replace(/"node",?/, (match) => `${match} ${format === 'TOML' ? '#' : '//'} why`),
    ],
    ['its name', (text) => text.replace(/\bdb\b(?!\.)/g, 'copy')],
    ['text next to the marker', (text) => text.replace('skillyard:', 'keep skillyard:')],
  ])('a managed entry is preserved once %s is edited', (_, edit) => {
    const text = edit(updateSettingsEntries(row, undefined, createEntries()));
    const [[name, parsedEntry]] = parseSettingsEntries(row, text);
    expect(parsedEntry).toMatchObject({ isManaged: true, isEdited: true });
    expect(updateSettingsEntries(row, text, new Map([[name, { command: 'new' }]]))).toBe(text);
    expect(updateSettingsEntries(row, text, NO_ENTRIES)).toBe(text);
  });

  test('a created file is retained if the user has added settings', () => {
    const createdText = updateSettingsEntries(row, undefined, createEntries());
    const text = format === 'TOML' ? `a = 1\n${createdText}` : createdText.replace('{', '{"a": 1,');
    expect(parse(updateSettingsEntries(row, text, NO_ENTRIES))).toEqual({ a: 1 });
  });
});

test('a JSON entry stays managed when the file is reordered and reformatted', () => {
  const { mcpServers } = JSON.parse(updateSettingsEntries(gemini, '{}', createEntries()));
  const db = Object.fromEntries(Object.entries(mcpServers.db).reverse());
  for (const indent of [0, 4, '\t']) {
    const serializeServers = (servers) => JSON.stringify({ mcpServers: servers }, null, indent);
    expect(updateSettingsEntries(gemini, serializeServers({ a: {}, db }), NO_ENTRIES)).toBe(
      serializeServers({ a: {} }),
    );
    expect(updateSettingsEntries(gemini, serializeServers({ db, z: {} }), NO_ENTRIES)).toBe(
      serializeServers({ z: {} }),
    );
  }
});

test("removal does not join the rest of a line to the user's comment", () => {
  const { db } = JSON.parse(
    updateSettingsEntries(gemini, '{"mcpServers": {}}', createEntries()),
  ).mcpServers;
  const text = `{"mcpServers": {"a": {}, // mine\n  "db": ${JSON.stringify(db)}}}`;
  expect(updateSettingsEntries(gemini, text, NO_ENTRIES)).toBe(
    '{"mcpServers": {"a": {} // mine\n  }}',
  );
});

test('a TOML entry stays managed with inline tables, other quotes and another order', () => {
  const [header] = updateSettingsEntries(codex, undefined, createEntries()).split('\n');
  const text = `${header}\n  env = { A = 'b' }\n  args = [\n 'db.cjs',\n]\n  command='node'\n`;
  expect(parseSettingsEntries(codex, text)).toEqual(
    new Map([['db', createManagedEntry(DB_ENTRY)]]),
  );
  expect(updateSettingsEntries(codex, text, NO_ENTRIES)).toBeUndefined();
});

test("Codex's enabled states, added after a managed entry, are preserved", () => {
  const enabledStatesToml = `\n${toToml({ skills: { config: [{ path: 'a', enabled: false }] } })}`;
  const text = updateSettingsEntries(codex, 'a = 1\n', createEntries()) + enabledStatesToml;
  const updatedText = updateSettingsEntries(codex, text, createEntries({ command: 'new' }));
  expect(updateSettingsEntries(codex, updatedText, NO_ENTRIES)).toBe(`a = 1\n${enabledStatesToml}`);
});

test('a file created for OpenCode has its $schema, and is deleted with its last entry', () => {
  const text = updateSettingsEntries(opencode, undefined, createEntries());
  expect(JSON.parse(text).$schema).toBe('https://opencode.ai/config.json');
  expect(updateSettingsEntries(opencode, text, NO_ENTRIES)).toBeUndefined();
});

test.each([
  [gemini, '{\n"a": 1\n"b": 2}', 'This is not valid JSON: comma expected (line 3)'],
  [gemini, '\n[]', 'This is not a JSON object (line 2)'],
  [gemini, '{\n"mcpServers": null}', '"mcpServers" is not an object (line 2)'],
  [gemini, '{"mcpServers": {},\n"mcpServers": {}}', '"mcpServers" is set twice (line 2)'],
  [copilot, '{\n// note\n}', 'The agent reads no comment or trailing comma in this file (line 2)'],
  [copilot, '{"mine": {"command": "x"}}', 'Its servers are not inside "mcpServers" (line 1)'],
  [codex, 'a = 1\ntoken = secret\n', 'This is not valid TOML (line 2)'],
  [codex, 'a = 1\n[[mcp_servers]]\n', '"mcp_servers" is not a table (line 2)'],
  [
    codex,
    'a = 1\nmcp_servers = { mine = { command = "x" } }',
    '"mcp_servers" is written inline, where TOML lets nothing be added to it (line 2)',
  ],
])('a file that cannot be edited safely is reported and unchanged: %#', (row, text, parseError) => {
  expect(parseSettingsEntries(row, text)).toEqual({ parseError });
  expect(updateSettingsEntries(row, text, createEntries())).toBe(text);
  expect(updateSettingsEntries(row, text, NO_ENTRIES)).toBe(text);
});
