import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { createMemoryBlob } from '../../base/files/blob.ts';
import { splitFrontMatter } from './front-matter.ts';
import { decodeText, parseSkill } from './parse.ts';
import { rewriteSkill } from './rewrite.ts';

const parse = (text) => parseSkill(createMemoryBlob(Buffer.from(text)), 'new/SKILL.md');
const rewrite = (text, name = 'new') => rewriteSkill(Buffer.from(text), name).toString();

test.each([
  [
    '\ufeff\n---\r\nname: old\r\n# kept\r\ndescription:  Hi\r\n---\r\nBody\n',
    '---\r\nname: new\r\n# kept\r\ndescription:  Hi\r\n---\r\nBody\n',
  ],
  ['---\ndescription: a: b\n---\n', '---\nname: new\ndescription: "a: b"\n---\n'],
  ['---\n  name: old\n  description: Hi\n---\n', '---\n  name: new\n  description: Hi\n---\n'],
  ['---\n{ name: old, description: Hi }\n---\n', '---\nname: new\ndescription: Hi\n---\n'],
  ['---\nname: Old # why\ndescription: Hi\n---\n', '---\nname: new # why\ndescription: Hi\n---\n'],
  [
    '---yaml\nname: new\ndescription: Hi\n-----\nBody',
    '---\nname: new\ndescription: Hi\n---\nBody',
  ],
])('rewrites %j', (before, after) => {
  expect(rewrite(before)).toBe(after);
});

test.each(['no', '123', 'null'])(
  'quotes the name %s, which a strict parser would not read as a string',
  (name) => {
    expect(rewrite('---\nname: a\ndescription: Hi\n---\n', name)).toContain(`name: "${name}"`);
  },
);

// Each @ is replaced by a unique word, so that lost text is detectable.
const tokenArbitrary = fc.constantFrom(
  ...'@|@|@|@| | |: |:| #|#|"|\'|[|]|{|}|,|- |>|&|*|!|%|?|\\|\t|é|\u2028|\x7f|---'.split('|'),
  '|',
);
const text = fc.string({ unit: tokenArbitrary, maxLength: 5 });
const key = fc.constantFrom(
  'name',
  'description',
  'description',
  'title',
  'metadata',
  'allowed-tools',
  'Name',
  'x',
  'y',
  '"z"',
  'é',
  '$s',
);
const indent = fc.constantFrom('', '', '', '', ' ', '  ', '  ', '\t');
const line = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.tuple(indent, key, fc.constantFrom(': ', ': ', ': ', ':', ' : '), text),
  },
  { weight: 1, arbitrary: fc.tuple(indent, text) },
);
const files = fc.tuple(fc.array(line, { maxLength: 5 }), fc.nat(5)).map(([lines, insertIndex]) => {
  let wordCount = 0;
  const rawLines = lines
    .map((segments) => segments.join(''))
    .toSpliced(insertIndex, 0, 'description: @');
  return `---\n${rawLines.join('\n').replaceAll('@', () => `w${wordCount++}w`)}\n---\nBody\n`;
});
const RUN_OPTIONS = { seed: 1, numRuns: 1500 };

test('any header is parsed, or rejected with an error', async () => {
  const property = fc.property(
    fc.oneof(
      files,
      fc.string({ unit: 'binary' }).map((header) => `---\n${header}\n---`),
    ),
    (file) => {
      const { skill, diagnostics } = parse(file);
      expect(diagnostics.some(({ severity }) => severity === 'error')).toBe(!skill);
    },
  );
  await fc.assert(property, RUN_OPTIONS);
});

test('no word is dropped without a warning, unless it is a YAML comment, anchor or tag', async () => {
  const property = fc.property(files, (file) => {
    const { skill, diagnostics } = parse(file);
    fc.pre(skill !== undefined && !diagnostics.some(({ code }) => code === 'header-recovered'));
    const words = file.replace(/#[^\n]*|[&!]\S*/g, '').match(/w\d+w/g) ?? [];
    const serializedHeader = JSON.stringify(skill.frontmatter);
    expect(words.filter((word) => !serializedHeader.includes(word))).toEqual([]);
  });
  await fc.assert(property, { ...RUN_OPTIONS, numRuns: 300 });
});

test('a rewritten file is strict YAML with the same values, and needs no second rewrite', async () => {
  const property = fc.property(files, (file) => {
    const { skill } = parse(file);
    fc.pre(skill !== undefined);
    const after = rewrite(file);
    const { lines, body } = splitFrontMatter(decodeText(Buffer.from(after)));
    const values = parseYaml(lines.join('\n'), { schema: 'failsafe', logLevel: 'error' });
    expect({ values, body }).toEqual({
      values: { ...skill.frontmatter, name: 'new' },
      body: skill.body,
    });
    expect(parse(after)).toMatchObject({ skill: { needsRewrite: false }, diagnostics: [] });
  });
  await fc.assert(property, RUN_OPTIONS);
});
