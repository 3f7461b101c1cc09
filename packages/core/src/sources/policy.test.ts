import { expect, test } from 'vitest';
import { findPolicyViolation } from './policy.ts';
import { parseSpec } from './spec.ts';

const parseTestSpec = (text) => parseSpec('kit', text);
const isAllowed = (pattern, text) =>
  !findPolicyViolation({ allowedSources: [pattern] }, parseTestSpec(text), undefined);

test.each([
  ['*', 'acme/kit'],
  ['@acme', 'npm:@acme/kit'],
  ['@acme/*', 'npm:@acme/kit@^1'],
  ['kit', '^1.0.0'],
  ['npm:*', 'npm:other'],
  ['npm:lodash.merge', 'npm:lodash.merge'],
  ['github.com', 'acme/kit'],
  ['GitHub.com/Acme/', 'git@github.com:ACME/kit.git'],
  ['github:acme/*', 'https://github.com/acme/kit/tree/main/skills'],
  ['https://github.com/acme/kit.git', 'github:acme/kit#v1'],
  ['git@git.example:team', 'git+ssh://git@git.example:22/team/kit'],
  ['git.example:2222/team', 'git+ssh://git@git.example:2222/team/kit'],
  ['*.corp.example', 'https://docs.corp.example'],
  ['localhost:8080', 'http://localhost:8080/kit.tgz'],
  ['file:', 'git+file:///srv/kit'],
  ['file:*', '../kit.tgz'],
  ['./tools', 'file:tools/kit'],
  ['file:.', './kit'],
  ['dep:@acme', 'dep:@acme/kit'],
])('%s allows %s', (pattern, text) => expect(isAllowed(pattern, text)).toBe(true));

test.each([
  ['', '^1.0.0'],
  ['@acme', 'npm:@acme-evil/kit'],
  ['@acme', 'dep:@acme/kit'],
  ['kit', 'npm:evil'],
  ['kit', 'npm:Kit'],
  ['kit', 'acme/kit'],
  ['github.com', 'npm:github.com'],
  ['github.com', 'git+https://github.com.evil.example/acme/kit'],
  ['github.com', 'git+ssh://github.com@evil.example/acme/kit'],
  ['github.com', 'git+https://github.com:8443/acme/kit'],
  ['github.com/acme', 'acme-evil/kit'],
  ['github.com/acme', 'git+https://github.com/acme/../evil/kit'],
  ['git.example/acme', 'git+https://git.example/Acme/kit'],
  ['site.example/ours', 'https://site.example/ours/..%2ftheirs/kit.tgz'],
  ['*.corp.example', 'https://evilcorp.example'],
  ['./tools', './tools/../../kit'],
  ['./tools', './tools-evil'],
  ['file:.', '../kit'],
  ['file:.', '/srv/kit'],
  ['file:..', '../../kit'],
])('%s does not allow %s', (pattern, text) => expect(isAllowed(pattern, text)).toBe(false));

test('an absent list allows every source, and an empty list allows none', () => {
  expect(findPolicyViolation(undefined, parseTestSpec('acme/kit'), undefined)).toBeUndefined();
  expect(findPolicyViolation({ allowedSources: [] }, parseTestSpec('^1'), undefined)).toContain(
    'allowedSources',
  );
});

test.each([
  'acme/kit',
  'https://a.example/kit.tgz',
  'https://a.example',
  './k',
  './k.tgz',
  'dep:k',
])(
  'an external extension needs permission to depend on %s, and the violation names the pattern',
  (text) => {
    for (const parent of ['^1.0.0', 'acme/preset', 'dep:preset', './preset.tgz']) {
      const [, pattern] = /"(.*)"/.exec(
        findPolicyViolation({}, parseTestSpec(text), parseTestSpec(parent)),
      );
      const policy = { transitiveSources: [pattern] };
      expect(
        findPolicyViolation(policy, parseTestSpec(text), parseTestSpec(parent)),
      ).toBeUndefined();
      expect(
        findPolicyViolation(
          { ...policy, allowedSources: [] },
          parseTestSpec(text),
          parseTestSpec(parent),
        ),
      ).toBeDefined();
    }
    expect(findPolicyViolation({}, parseTestSpec(text), parseTestSpec('./preset'))).toBeUndefined();
  },
);
