import { createRequire } from 'node:module';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseYaml } from '../skills/docker/scripts/lib/yaml.mjs';

// The extension has no dependencies, so its parser is compared with the library that core uses.
const YAML = createRequire(new URL('../../core/package.json', import.meta.url))('yaml');
const parseWithLibrary = (text) =>
  YAML.parse(text, { schema: 'failsafe', merge: true, mapAsMap: true });

test.each([
  'a: one\n  two\n\n  three # note\nb: x#y',
  'a: >-\n  one\n  two\n\n  three\n    deep\nb: |\n  # kept\n  x\n\nc: |+\n  y\n\n',
  'a: [\n  "x", # note\n  y z,\n  80:80,\n]\nb: {"k":"v", l: [m]}',
  'a: &a\n  k: v\nb: &b { k: w, l: w }\nc:\n  m: x\n  <<: [*a, *b]',
  '---\na:\n- - x\n  - y\n- k: v\n  l: w\n-\n  m: !!str 1\n...\n',
  'a: \'it\'\'s\'\n"b c": "x\\ty \\\n  z"\nd: &d\n- x\ne: *d',
])('reads %j', (text) => {
  expect(parseYaml(text, 'f')).toEqual([parseWithLibrary(text)]);
});

// The library writes a colon or dash before a line break unquoted, which is not valid YAML.
const text = fc
  .string({ unit: fc.constantFrom(...'ab1 :#-"\'\n,[{*&$\\é'), maxLength: 12 })
  .filter((s) => /^\S(?:.*\S)?$/s.test(s) && !/[:-]\n/.test(s));
const { value } = fc.letrec((reference) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.array(reference('value')),
    fc.dictionary(fc.stringMatching(/^[a-z][a-z_.-]{0,5}$/), reference('value')),
  ),
}));

test('agrees with a full YAML parser, in every style', async () => {
  const style = fc.record({
    collectionStyle: fc.constantFrom('any', 'flow'),
    defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL'),
    defaultKeyType: fc.constant('PLAIN'),
    indent: fc.constantFrom(2, 4),
    indentSeq: fc.boolean(),
  });
  const property = fc.property(value, style, (services, options) => {
    const yamlText = YAML.stringify({ services }, options);
    expect(parseYaml(yamlText, 'f')).toEqual([parseWithLibrary(yamlText)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('terminates on any input, with a value or an error that has a line number', async () => {
  const tokenArbitrary = fc.constantFrom(
    'a',
    ': ',
    '\n',
    '  ',
    '- ',
    '[',
    ']',
    '{',
    '}',
    ',',
    '"',
    '|',
    '&a ',
    '*a',
    '<<',
    '---',
    '#',
    ':',
    '\t',
    '!reset ',
  );
  const property = fc.property(fc.string({ unit: tokenArbitrary, maxLength: 25 }), (yamlText) => {
    try {
      parseYaml(yamlText, 'f');
    } catch (error) {
      expect(error.message).toMatch(/^f:\d+: /);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
