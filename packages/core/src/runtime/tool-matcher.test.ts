import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../../test/support/sandbox.ts';
import { toolMatcher } from './tool-matcher.ts';

const isAllowed = toolMatcher(
  'Bash(python:*), Bash(git add *) Bash(npm test) Bash(sh bin/*) WebFetch',
);

test.each([
  'python',
  '  python   x.py --name "a; b" \'$(c)\' a#b',
  'python x.py "$HOME" 2>&1 | python y.py >/dev/null',
  'git add . && npm test',
  'python a\\;b',
  'sh bin/go.sh now',
])('allows %s', (command) => {
  expect(isAllowed('Bash', command)).toBe(true);
  expect(isAllowed('bash', { command })).toBe(true);
});

test.each([
  '',
  'python3 x',
  'pythonx',
  'npm test --watch',
  'git added',
  'python x; other',
  'python x && other',
  'python x || other',
  'python x | other',
  'python x & other',
  'python x\nother',
  'python x\rother',
  'python $(other)',
  'python "$(other)"',
  'python `other`',
  'python "`other`"',
  'python <(other)',
  'python $[x]',
  "python $'\\''; other #'",
  "python x #'\nother #'",
  'python x > file',
  'python x >/dev/null.txt',
  'python x &>/dev/null other',
  'python <<END',
  'python "open',
  '(python x)',
  'PATH=. python x',
  'sh bin/../x',
  "sh bin/.''./x",
  'sh bin/.{.,}/x',
])('rejects %j', (command) => {
  expect(isAllowed('Bash', command)).toBe(false);
});

test('matches other tools by name, domain and path', () => {
  const isToolAllowed = toolMatcher([
    'WebFetch(domain:example.com)',
    'Read(./src/**)',
    'Grep',
    'mcp__db',
  ]);
  expect(isToolAllowed('WebFetch', { url: 'https://EXAMPLE.com/a' })).toBe(true);
  for (const url of ['https://example.com.test/', 'https://example.com@a.test/', 'example.com']) {
    expect(isToolAllowed('WebFetch', url)).toBe(false);
  }
  expect(isToolAllowed('Read', { file_path: 'src/a/.b' })).toBe(true);
  expect(isToolAllowed('Read', 'src/../.env')).toBe(false);
  expect(isToolAllowed('Read', { file_path: 'src/a', path: '.env' })).toBe(false);
  expect(isToolAllowed('Read')).toBe(false);
  expect(toolMatcher('Read(**)')('Read', '/etc/hosts')).toBe(false);
  expect(
    ['Grep', 'mcp__db__query', 'mcp__dba__query', 'Bash'].map((tool) => isToolAllowed(tool)),
  ).toEqual([true, true, false, false]);
});

test('a null list allows everything, and an empty or malformed list allows nothing', () => {
  expect(toolMatcher(null)('Bash', 'a; b')).toBe(true);
  expect(toolMatcher('Bash')('Bash', 'a $(b)')).toBe(true);
  expect(toolMatcher([])('Read')).toBe(false);
  expect(toolMatcher('Bash(python:*')('Bash', 'other')).toBe(false);
});

test.skipIf(!existsSync('/bin/bash'))(
  'a real shell runs nothing else in an allowed line',
  async () => {
    const cwd = createTempDirectory();
    const tokens = [...' ;&|\n\'"\\#$`(){}', ' ', ' ', 'true ', 'mark', 'mark', '>&2', '$x'];
    const lineArbitrary = fc.array(fc.constantFrom(...tokens), { maxLength: 9 });
    const allowedLines = (await fc.sample(lineArbitrary, { seed: 5, numRuns: 6000 }))
      .map((lineTokens) => `true ${lineTokens.join('')}`)
      .filter(
        (command) => command.includes('mark') && toolMatcher('Bash(true:*)')('Bash', command),
      );
    expect(allowedLines.length).toBeGreaterThan(100);
    const script = 'mark() { echo "$line" >&3; }; for line; do (eval "$line"; wait) 3>&1 >&2; done';
    const runLines = (lines) =>
      spawnSync('/bin/bash', ['-c', script, '-', ...lines], { cwd, env: {} });
    expect(String(runLines([...allowedLines, 'true; mark']).stdout)).toBe('true; mark\n');
  },
);
