import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildSkillMarkdown } from '../../../../test/support/archive.ts';
import { createMemoryBlob } from '../base/files/blob.ts';
import { resolveLinks } from '../base/files/links.ts';
import { assertHasSkills, readExtension } from './read.ts';

/** A value is text, `{ link }`, or an object that becomes JSON. */
function createTree(entries) {
  const files = new Map();
  const links = new Map();
  for (const [path, value] of Object.entries(entries)) {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (typeof value.link === 'string') links.set(path, value.link);
    else files.set(path, { ...createMemoryBlob(Buffer.from(text)), executable: false });
  }
  return resolveLinks(files, links);
}
const createSkillFiles = (...directories) =>
  Object.fromEntries(
    directories.map((path) => [`${path}/SKILL.md`, buildSkillMarkdown(path.split('/').at(-1))]),
  );
const readEntries = (entries, isRepository = false) =>
  readExtension(createTree(entries), { name: '@acme/kit', isRepository });
const listDefaultNames = (...args) =>
  readEntries(...args).contents.skills.flatMap(({ name, isOptIn }) => (isOptIn ? [] : name));
const listRetainedPaths = (...args) => readEntries(...args).contents.files.map(([path]) => path);
const listDiagnosticCodes = (...args) =>
  readEntries(...args).contents.diagnostics.map(({ code }) => code);

describe('the first rule that applies finds the skills', () => {
  const allEntries = {
    ...createSkillFiles('own/a', 'skills/b', 'dist/skills/c'),
    'SKILL.md': buildSkillMarkdown('d'),
  };

  test.each(['skillyard', 'elyra', 'pi', 'agents'])('%s.skills', (key) => {
    expect(
      listDefaultNames({ ...allEntries, 'package.json': { [key]: { skills: ['./own'] } } }),
    ).toEqual(['a']);
  });

  test('then plugin.json, skills/, dist/skills/ and the root', () => {
    expect(
      listDefaultNames({ ...allEntries, '.claude-plugin/plugin.json': { skills: './own/' } }),
    ).toEqual(['a', 'b']);
    expect(
      listDefaultNames({ ...allEntries, '.claude-plugin/plugin.json': { name: 'kit' } }),
    ).toEqual(['b']);
    expect(
      listDefaultNames({
        ...createSkillFiles('dist/skills/c'),
        'SKILL.md': buildSkillMarkdown('d'),
      }),
    ).toEqual(['c']);
    expect(listRetainedPaths({ 'SKILL.md': buildSkillMarkdown('d'), 'x.md': '' })).toEqual([
      'skills/d/SKILL.md',
      'skills/d/x.md',
    ]);
  });

  test.each([
    [['lib/a'], ['a']],
    [['lib/a/SKILL.md'], ['a']],
    [['.\\lib\\a'], ['a']],
    [[{ name: 'a', path: './lib/a' }], ['a']],
    [
      ['lib/*', '!lib/b'],
      ['a', 'c'],
    ],
    [['lib/**/SKILL.md'], ['a', 'b', 'c']],
    [['!skills/e'], ['d']],
  ])('the declaration %j', (skills, expected) => {
    const files = createSkillFiles(
      'lib/a',
      'lib/a/inner',
      'lib/b',
      'lib/group/c',
      'skills/d',
      'skills/e',
    );
    expect(listDefaultNames({ ...files, 'package.json': { pi: { skills } } })).toEqual(expected);
  });

  test('a package.json with a BOM and CRLF', () => {
    const text = '\uFEFF{\r\n"skillyard": {"skills": " own "}\r\n}\r\n';
    expect(listDefaultNames({ ...allEntries, 'package.json': text })).toEqual(['a']);
  });

  test('an empty declaration warns, and one that escapes the source is rejected', () => {
    const withDeclaration = (...skills) => ({
      ...allEntries,
      'package.json': { skillyard: { skills } },
    });
    expect(listDiagnosticCodes(withDeclaration('own', 'gone'))).toEqual(['empty-declaration']);
    expect(() => readEntries(withDeclaration('../x'))).toThrow('leads out');
  });

  test('a SKILL.md inside a skill is one of its files', () => {
    const files = createSkillFiles('skills/group/kit', 'skills/group/kit/assets/sample');
    expect(listDefaultNames(files)).toEqual(['kit']);
    expect(listRetainedPaths(files)).toContain('skills/group/kit/assets/sample/SKILL.md');
  });

  test('dot directories are searched only if there is no other skill', () => {
    expect(listDefaultNames(createSkillFiles('skills/.curated/a', 'skills/b'))).toEqual(['b']);
    expect(listDefaultNames(createSkillFiles('skills/.curated/a'))).toEqual(['a']);
  });

  test('the error for a package without skills lists the searched locations', () => {
    const entries = createSkillFiles('templates/a');
    expect(() => assertHasSkills(readEntries(entries), createTree(entries), 'kit')).toThrow(
      expect.objectContaining({
        details: [expect.stringContaining('package.json'), 'skills/', 'dist/skills/', 'SKILL.md'],
        hint: expect.stringContaining('templates/a/SKILL.md'),
      }),
    );
  });
});

describe('a repository', () => {
  test('may have skills at the top level, excluding test data', () => {
    const files = createSkillFiles(
      'a',
      'group/b',
      'tests/fixtures/c',
      'node_modules/d',
      '.claude/skills/e',
    );
    expect(listDefaultNames(files, true)).toEqual(['a', 'b']);
    expect(listDefaultNames(files)).toEqual([]);
    expect(listDefaultNames(createSkillFiles('test/c', '.claude/skills/e'), true)).toEqual(['e']);
  });

  const createMarketplace = (...plugins) => ({ '.claude-plugin/marketplace.json': { plugins } });

  test('may be a marketplace, whose external plugins are reported', () => {
    const files = {
      ...createSkillFiles('plugins/p/skills/a', 'plugins/q/lib/b', 'unlisted/c'),
      'plugins/p/.claude-plugin/plugin.json': { name: 'p' },
      ...createMarketplace(
        { source: './plugins/p' },
        { source: './plugins/q', skills: ['./lib/b'] },
        { name: 'far', source: { source: 'github', repo: 'a/b' } },
      ),
    };
    expect(listDefaultNames(files, true)).toEqual(['a', 'b']);
    expect(listRetainedPaths(files, true).join()).not.toContain('.claude-plugin');
    expect(readEntries(files, true).contents.diagnostics[0].message).toContain(
      'lists far in other repositories',
    );
  });

  test('has internal symlinks followed, and an escaping symlink reported', () => {
    const files = {
      ...createSkillFiles('shared/a'),
      ...createMarketplace({ source: './plugins/p' }),
    };
    const withLink = (link) => ({ ...files, 'plugins/p/skills/a': { link } });
    expect(listDefaultNames(withLink('../../../shared/a'), true)).toEqual(['a']);
    expect(() => readEntries(withLink('../../../../a'), true)).toThrow(
      '"plugins/p/skills/a" is a link',
    );
    expect(() => readEntries({ ...createSkillFiles('g/a'), 'g/b': { link: '/b' } }, true)).toThrow(
      '"g/b" is a link',
    );
    expect(
      listDefaultNames({ ...createSkillFiles('skills/a'), 'docs/x': { link: '/etc' } }, true),
    ).toEqual(['a']);
  });
});

describe('retained files', () => {
  test('sibling files and files referenced with ../ keep their relative paths', () => {
    const files = {
      'skills/a/SKILL.md': buildSkillMarkdown('a', 'See ../shared/x.md and ../../docs/guide.md.'),
      'skills/shared/x.md': '',
      'docs/guide.md': '',
      'docs/other.md': '',
      'skills/a/.git/config': '',
    };
    expect(listRetainedPaths(files)).toEqual([
      '.placing.json',
      'docs/guide.md',
      'skills/a/SKILL.md',
      'skills/shared/x.md',
    ]);
  });

  test.each([
    [['x.md', 'X.md'], 'only by letter case'],
    [['Ref/a', 'ref/b'], 'only by letter case'],
    [['caf\u00e9', 'cafe\u0301'], 'only by letter case'],
    [['x', 'x/y'], 'both a file and a directory'],
    [['x/y', 'x'], 'both a file and a directory'],
    [['a\\..\\b'], 'points outside'],
    [[`${'d/'.repeat(33)}x`], '32 nested directories'],
  ])('%j is rejected', (paths, expectedMessage) => {
    const extraFiles = Object.fromEntries(paths.map((path) => [`skills/a/${path}`, '']));
    expect(() => readEntries({ ...createSkillFiles('skills/a'), ...extraFiles })).toThrow(
      expectedMessage,
    );
  });

  test('an invalid or duplicate skill does not affect the others', () => {
    const files = {
      ...createSkillFiles('skills/a'),
      'skills/b/SKILL.md': '',
      'skills/c/SKILL.md': buildSkillMarkdown('a', '2'),
    };
    expect(listDefaultNames(files)).toEqual(['a']);
    expect(listDiagnosticCodes(files)).toContain('duplicate-name');
  });

  test('the result does not depend on file order', async () => {
    const entries = Object.entries({
      ...createSkillFiles('skills/g/a', 'skills/b'),
      'skills/a/SKILL.md': buildSkillMarkdown('a', '2'),
    });
    const expected = readEntries(Object.fromEntries(entries)).contents;
    const orders = fc.shuffledSubarray(entries, { minLength: entries.length });
    const expectSameContents = (order) =>
      void expect(readEntries(Object.fromEntries(order)).contents).toEqual(expected);
    await fc.assert(fc.property(orders, expectSameContents), { seed: 1, numRuns: 20 });
  });
});
