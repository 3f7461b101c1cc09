// Opt in with SKILLYARD_COLLECTIONS=<directory of git clones>. docs/benchmarks.md lists the
// collections.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, describe, expect, test } from 'vitest';
import { printTable } from '../scripts/bench/table.ts';
import { checkPathReferences } from './support/path-references.ts';
import { createSandbox } from './support/sandbox.ts';

const clonesDirectory = process.env.SKILLYARD_COLLECTIONS;
const MINUTE_MS = 60_000;

const listFilesRecursively = (directory) =>
  readdirSync(`${directory}/`, { recursive: true })
    .map((path) => join(directory, path))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
const filterSkillFiles = (files) => files.filter((path) => basename(path) === 'SKILL.md');
const readLineSet = (path) => new Set(readFileSync(path, 'utf8').split('\n'));

/**
 * Returns the directory of the candidate whose SKILL.md differs least, by lines, from the installed
 * one.
 */
function findSourceDirectory(installedDirectory, candidates) {
  const lines = readLineSet(join(installedDirectory, 'SKILL.md'));
  const computeDistance = ([, candidateLines]) =>
    lines.size +
    candidateLines.size -
    2 * [...lines].filter((line) => candidateLines.has(line)).length;
  const [[path]] = candidates
    .map((candidate) => [candidate[0], computeDistance(candidate)])
    .sort((a, b) => a[1] - b[1]);
  return dirname(path);
}

describe.runIf(clonesDirectory)('public collections', () => {
  const rows = [];
  const columns = [
    'Skills',
    'Paths',
    'Out of the skill',
    'Failed',
    'Of an outer skill',
    'Shared files',
    'Shared MB',
  ];
  afterAll(() => printTable('Named paths', ['Collection', ...columns], rows));

  test.each(clonesDirectory ? readdirSync(clonesDirectory) : [])(
    'every path that resolves in %s resolves after install',
    async (name) => {
      const repositoryRoot = resolve(clonesDirectory, name);
      const { project } = await createSandbox();
      await project.ok('add', `git+${pathToFileURL(repositoryRoot)}`);
      const candidates = filterSkillFiles(listFilesRecursively(repositoryRoot))
        .sort((a, b) => a.length - b.length)
        .map((path) => [path, readLineSet(path)]);
      const directories = Object.keys(project.readVisibleSkills()).map((skillName) =>
        project.path(`.claude/skills/${skillName}`),
      );
      const results = directories.map((skillDirectory) =>
        checkPathReferences(
          skillDirectory,
          findSourceDirectory(skillDirectory, candidates),
          repositoryRoot,
        ),
      );
      const failures = results.flatMap((result) => result.failures);
      const files = directories.flatMap(listFilesRecursively);
      const sharedFiles = files.filter((path) => path.includes('/_shared/'));
      const sumBy = (items, getValue) => items.reduce((total, item) => total + getValue(item), 0);
      const counts = [
        directories.length,
        sumBy(results, ({ checked }) => checked),
        sumBy(results, ({ outside }) => outside),
        failures.length,
        sumBy(results, ({ leftAsTyped }) => leftAsTyped),
        sharedFiles.length,
        (sumBy(sharedFiles, (path) => statSync(path).size) / 1e6).toFixed(1),
      ];
      rows.push([name, ...counts.map(String)]);
      expect(directories.length).toBeGreaterThan(0);
      expect([...new Set(failures)]).toEqual([]);
      expect(filterSkillFiles(files)).toHaveLength(directories.length);
    },
    10 * MINUTE_MS,
  );
});
