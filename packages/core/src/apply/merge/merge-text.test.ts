import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../../../test/support/sandbox.ts';
import { createTextFile } from '../../base/files/tree.ts';
import { mergeText } from './merge-text.ts';

function mergeStrings(texts, PATH = process.env.PATH) {
  const directory = createTempDirectory();
  const options = {
    theirLabel: 'kit@2',
    scratchDirectory: directory,
    env: { PATH, HOME: directory },
  };
  const { bytes, hasConflict } = mergeText(texts.map(createTextFile), options);
  return [bytes.toString(), hasConflict];
}

test('merges both sides of a long file in which every second line is blank', () => {
  const buildText = (...editedIndexes) =>
    Array.from({ length: 50_000 }, (_, index) =>
      editedIndexes.includes(index % 100) ? `new ${index}` : index,
    ).join('\n\n');
  expect(mergeStrings([buildText(), buildText(10), buildText(60)])).toEqual([
    buildText(10, 60),
    false,
  ]);
});

test("the result has our line endings and byte order mark, and upstream's last line", () => {
  const sides = ['a\nb\nc\n', '\ufeffmine\r\nb\r\nc\r\n', 'a\nb\nc\nlast'];
  expect(mergeStrings(sides)).toEqual(['\ufeffmine\r\nb\r\nc\r\nlast', false]);
});

test('reports a conflict when the conflict count exceeds the exit code range', () => {
  const buildText = (word) =>
    Array.from({ length: 256 }, (_, index) => `${word}\n${`same ${index}\n`.repeat(8)}`).join('');
  const [merged, hasConflict] = mergeStrings(['base', 'mine', 'theirs'].map(buildText));
  expect(hasConflict).toBe(true);
  expect(merged.split('<<<<<<< yours\nmine\n=======\ntheirs\n>>>>>>> kit@2\n')).toHaveLength(257);
});

test('throws if git is not installed', () => {
  expect(() => mergeStrings(['a', 'b', 'c'], createTempDirectory())).toThrow('needs git');
});
