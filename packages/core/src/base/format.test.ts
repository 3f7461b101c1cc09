import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatCount, formatNumber, formatSize, formatTable } from './format.ts';

test('integers are grouped as in US English', async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.nat(2000), fc.maxSafeNat()), (value) => {
      expect(formatNumber(value)).toBe(value.toLocaleString('en-US'));
    }),
    { seed: 1 },
  );
  expect([1, 2000].map((count) => formatCount(count, 'skill'))).toEqual([
    '1 skill',
    '2,000 skills',
  ]);
});

test('sizes use binary units', () => {
  expect([0, 1023, 1536, 2 ** 28].map(formatSize)).toEqual(['0 B', '1023 B', '1.5 KiB', '256 MiB']);
});

test('a table aligns cells by their visible width', () => {
  const rows = [
    ['1', '*a*', 'x'],
    ['100', 'bb', ''],
  ];
  const getWidth = (cell) => cell.replaceAll('*', '').length;
  expect(formatTable(rows, { alignRight: [0], getWidth })).toBe('  1  *a*   x\n100  bb');
});
