import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTempDirectory, writeFiles } from '../../../../test/support/sandbox.ts';
import { SkillyardError } from '../base/errors.ts';
import { formatLockfile, parseLockfile } from '../model/lockfile.ts';
import { parseManifest, renderManifestText } from '../model/manifest.ts';
import { hasConflictMarkers } from '../model/syntax/conflict-markers.ts';
import { mergeLockfile, mergeManifest } from './merge-conflicts.ts';

const seed = 20270103;
/** With this environment git is not found, so only the markers can provide the base. */
const NO_GIT_ENV = { PATH: '' };
const NAMES = ['@a/kit', '@b/kit', 'c', 'constructor', 'e', '7'];

const createPin = (name, minor) => ({
  spec: `^1.${minor}.0`,
  version: `1.${minor}.0`,
  integrity: `sha512-${Buffer.from(name + minor).toString('base64')}`,
  content: `sha256-${name}${minor}`,
  skills: {
    [`skill-${minor}`]: {
      hash: `sha256-${name}${minor}`,
      ...(minor === 1 && { capabilities: { tools: ['Read'] } }),
    },
  },
});

/**
 * For each name: its base version, the side that changes it, and the new version. Null means
 * absent.
 */
const version = fc.option(fc.nat(2));
const histories = fc.tuple(
  ...NAMES.map((name) =>
    fc.tuple(fc.constant(name), version, fc.constantFrom('ours', 'theirs'), version),
  ),
);

function buildSide(history, sides, createValue) {
  const versions = history.map(([name, base, side, changedVersion]) => [
    name,
    sides.includes(side) ? changedVersion : base,
  ]);
  return Object.fromEntries(
    versions
      .filter(([, minor]) => minor !== null)
      .map(([name, minor]) => [name, createValue(name, minor)]),
  );
}

function runGitMerge(directory, renderSide, flags) {
  writeFiles(directory, {
    base: renderSide([]),
    ours: renderSide(['ours']),
    theirs: renderSide(['theirs']),
  });
  return spawnSync('git', ['merge-file', '-p', ...flags, 'ours', 'base', 'theirs'], {
    cwd: directory,
    encoding: 'utf8',
  }).stdout;
}

test('a lockfile round-trips, and its bytes do not depend on input order', async () => {
  await fc.assert(
    fc.property(histories, (history) => {
      const pins = buildSide(history, [], createPin);
      const text = formatLockfile(pins);
      expect(parseLockfile({ path: 'lock', text })).toEqual(pins);
      expect(formatLockfile(buildSide(history.toReversed(), [], createPin))).toBe(text);
    }),
    { seed },
  );
});

test("merging git's conflicts in a lockfile gives exactly both sides' changes", async () => {
  const directory = createTempDirectory();
  const runGit = (...args) => execFileSync('git', args, { cwd: directory, encoding: 'utf8' });
  runGit('init', '-q');
  await fc.assert(
    fc.property(histories, (history) => {
      const text = runGitMerge(
        directory,
        (sides) => formatLockfile(buildSide(history, sides, createPin)),
        ['--diff3'],
      );
      fc.pre(hasConflictMarkers(text));
      const blobs = runGit('hash-object', '-w', 'base', 'ours', 'theirs').trim().split('\n');
      const input = blobs.map((blob, index) => `100644 ${blob} ${index + 1}\tlock\n`).join('');
      execFileSync('git', ['update-index', '--index-info'], { cwd: directory, input });
      const merged = mergeLockfile(
        { path: join(directory, 'lock'), text },
        {},
        process.env,
        () => false,
      );
      expect(formatLockfile(merged)).toBe(
        formatLockfile(buildSide(history, ['ours', 'theirs'], createPin)),
      );
    }),
    { seed, numRuns: 40 },
  );
});

test('without a base, merging two lockfiles loses no entry', async () => {
  const directory = createTempDirectory();
  const additions = histories.map((history) =>
    history.map(([name, base, side, changedVersion]) => [name, base, side, base ?? changedVersion]),
  );
  await fc.assert(
    fc.property(additions, (history) => {
      const text = runGitMerge(
        directory,
        (sides) => formatLockfile(buildSide(history, sides, createPin)),
        [],
      );
      const merged = mergeLockfile(
        { path: join(directory, 'lock'), text },
        {},
        NO_GIT_ENV,
        () => false,
      );
      expect(formatLockfile(merged)).toBe(
        formatLockfile(buildSide(history, ['ours', 'theirs'], createPin)),
      );
    }),
    { seed, numRuns: 40 },
  );
});

test.each(['skillyard.json', 'skillyard.yaml'])(
  "merging git's conflicts in %s gives both sides' changes",
  async (file) => {
    const directory = createTempDirectory();
    const path = join(directory, file);
    const buildExtensions = (history, sides) =>
      buildSide(history, sides, (_, minor) => `^1.${minor}.0`);
    await fc.assert(
      fc.property(histories, fc.constantFrom('\n', '\r\n'), (history, lineEnd) => {
        const renderSide = (sides) =>
          renderManifestText(
            { path, text: undefined },
            {},
            { extensions: buildExtensions(history, sides) },
          ).replaceAll('\n', lineEnd);
        const text = runGitMerge(directory, renderSide, ['--diff3']);
        fc.pre(hasConflictMarkers(text));
        const merged = parseManifest({ path, text: mergeManifest({ path, text }, NO_GIT_ENV) });
        expect(merged.extensions ?? {}).toEqual(buildExtensions(history, ['ours', 'theirs']));
      }),
      { seed, numRuns: 40 },
    );
  },
);

test('malformed conflict markers give a SkillyardError or a valid result', async () => {
  const createLockfileLines = (name) => formatLockfile({ [name]: createPin(name, 0) }).split('\n');
  const conflictLines = [
    '<<<<<<< ours',
    ...createLockfileLines('a'),
    '||||||| base',
    '=======',
    ...createLockfileLines('b'),
    '>>>>>>> theirs',
  ];
  const edit = fc.tuple(
    fc.nat(conflictLines.length),
    fc.nat(3),
    fc.subarray(conflictLines, { maxLength: 2 }),
  );
  await fc.assert(
    fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
      const text = edits
        .reduce(
          (currentLines, [index, deleteCount, insertedLines]) =>
            currentLines.toSpliced(index, deleteCount, ...insertedLines),
          conflictLines,
        )
        .join('\n');
      const path = '/absent/skillyard.json';
      const attempts = [
        () =>
          parseLockfile({
            path,
            text: formatLockfile(mergeLockfile({ path, text }, {}, NO_GIT_ENV, () => false)),
          }),
        () => expect(hasConflictMarkers(mergeManifest({ path, text }, NO_GIT_ENV))).toBe(false),
      ];
      for (const attempt of attempts) {
        try {
          attempt();
        } catch (error) {
          expect(error).toBeInstanceOf(SkillyardError);
        }
      }
    }),
    { seed, numRuns: 150 },
  );
});

test('any edit of a commented manifest round-trips and preserves every comment', async () => {
  const texts = {
    'skillyard.json': [
      '// head\n{\n  "extensions": { // open\n    // above\n    "c": "1", // c\n    "e": "1" /* e */\n    // last\n  }\n}\n',
      '{ "extensions": { "c": "1", /* mid */ "e": "1", }, }',
      '{\n  "extensions": {\n    // none yet\n  }\n}',
      '// only a comment',
    ],
    'skillyard.yaml': [
      '# head\n\nextensions:\n  # above\n  c: 1 # c\n  e: "1"\n',
      'extensions:\n',
      '# only a comment\n',
    ],
  };
  const files = Object.entries(texts).flatMap(([path, variants]) =>
    variants.map((text) => ({ path, text })),
  );
  const extensionsArbitrary = fc.dictionary(
    fc.constantFrom(...NAMES),
    fc.constantFrom('1.10', '*', '>=1 <2', { source: '2', skills: ['a'] }),
  );
  await fc.assert(
    fc.property(fc.constantFrom(...files), extensionsArbitrary, (file, extensions) => {
      const text = renderManifestText(file, parseManifest(file), {
        extensions,
        resolutions: { a: { use: '@a/kit' } },
      });
      expect(parseManifest({ ...file, text })).toEqual({
        extensions,
        resolutions: { a: { use: '@a/kit' } },
      });
      // In YAML, an entry's comments are removed with it.
      const comments =
        file.path.endsWith('json') || extensions.c
          ? file.text.match(/(?:\/\/|#) [\w ]+|\/\*.*?\*\//g)
          : [];
      for (const comment of comments ?? []) expect(text).toContain(comment);
    }),
    { seed, numRuns: 500 },
  );
});
