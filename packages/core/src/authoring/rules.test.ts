import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FIXABLE_RULES } from './fix.ts';
import { RULES } from './rules.ts';

test('the rule table in docs/publishing.md matches RULES', () => {
  const guide = readFileSync(new URL('../../../../docs/publishing.md', import.meta.url), 'utf8');
  const rows = guide
    .split('\n')
    .map((line) =>
      line
        .replaceAll('`', '')
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    )
    .filter(([, severity]) => severity === 'error' || severity === 'warning');
  const formatFlag = (isSet) => (isSet ? 'yes' : '');
  expect(rows).toEqual(
    Object.entries(RULES).map(([rule, { severity, summary, isIgnorable }]) => [
      rule,
      severity,
      summary,
      formatFlag(FIXABLE_RULES.has(rule)),
      formatFlag(isIgnorable),
    ]),
  );
});
