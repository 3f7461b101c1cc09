// Real repositories for the git suite, and verification of the skills that a tool installed from
// one.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { AGENT_DIRECTORIES } from './installers.ts';
import { createBenchDirectory } from './isolation.ts';
import { cacheDirectory } from './peers.ts';
import { extractSkillBody, maskPaths } from './verify-results.ts';

export const PUBLIC_REPOSITORIES = [
  'obra/superpowers#44c9b2d6e889982ac18c27d05a19fefe335194e1',
  'anthropics/skills#9d2f1ae187231d8199c64b5b762e1bdf2244733d',
  'trailofbits/skills#293fb74c3151cceda32a85a545fe8acd67f8f5c6',
  'wshobson/agents#367cb6a4a182cf7e9b0a17c9429f7411ddd9cf35',
  'sickn33/antigravity-awesome-skills#e1dd8f41bcb43c3bb025d5056183729a626b696d',
  'github/awesome-copilot#ab7544d03d4c49fdd07f5958e1888ad39c4118e2',
].map((repository) => `https://github.com/${repository}`);

export interface RepositorySnapshot {
  label: string;
  /** A bare repository with one commit. */
  directory: string;
}

/**
 * Fetches one commit of `source`: a URL or a directory, with an optional `#<ref>` that defaults to
 * HEAD.
 */
export function fetchRepositorySnapshot(source: string): RepositorySnapshot {
  const [location = '', ref = 'HEAD'] = source.split('#');
  const remote = existsSync(location) ? resolve(location) : location;
  const label = remote
    .replace(/\/?\.git$/, '')
    .split(/[/:]/)
    .slice(-2)
    .join('/');
  const directory = join(cacheDirectory, 'repositories', `${label}@${encodeURIComponent(ref)}`);
  // Under network isolation, reuses the snapshot that the parent process fetched.
  if (process.env.SKILLYARD_BENCH_ISOLATED) return { label, directory };
  rmSync(directory, { recursive: true, force: true });
  execFileSync('git', ['init', '-q', '--bare', '--initial-branch=main', directory]);
  const fetchArgs = [
    'fetch',
    '-q',
    '--depth=1',
    '--no-tags',
    '--',
    remote,
    `${ref}:refs/heads/main`,
  ];
  execFileSync('git', ['-c', 'fetch.unpackLimit=1', ...fetchArgs], {
    cwd: directory,
    stdio: 'inherit',
  });
  return { label, directory };
}

/** Skillyard also rewrites `plugin:skill` references between skills. */
const normalizeSkillText = (text: string) => maskPaths(text).replace(/[\w.-]+:(?=[\w-])/g, '');
/** SKILL.md is compared by its body, and `skills` omits the other files. */
const SKIPPED_FILES = /^(?:SKILL\.md|metadata\.json|.*\.pyc)$/;

function listFiles(directory: string): string[] {
  const paths = readdirSync(directory, { recursive: true, encoding: 'utf8' });
  return paths.filter((path) =>
    statSync(join(directory, path), { throwIfNoEntry: false })?.isFile(),
  );
}

function containsSkillFiles(installedDirectory: string, sourceDirectory: string): boolean {
  return listFiles(sourceDirectory).every((path) => {
    if (SKIPPED_FILES.test(basename(path))) return true;
    if (!existsSync(join(installedDirectory, path))) return false;
    const [installedBytes, sourceBytes] = [
      readFileSync(join(installedDirectory, path)),
      readFileSync(join(sourceDirectory, path)),
    ];
    return (
      installedBytes.equals(sourceBytes) ||
      normalizeSkillText(`${installedBytes}`) === normalizeSkillText(`${sourceBytes}`)
    );
  });
}

/**
 * Returns a function that counts the skills installed in a project. It throws unless both agent
 * directories have the same count, and each skill has all files of a skill of the repository.
 */
export function createInstallChecker({
  directory,
}: RepositorySnapshot): (project: string) => number {
  const cloneDirectory = createBenchDirectory();
  execFileSync('git', ['clone', '-q', directory, cloneDirectory]);
  const readSkillBody = (skill: string) =>
    normalizeSkillText(extractSkillBody(readFileSync(join(skill, 'SKILL.md'))));
  const sourceSkills = listFiles(cloneDirectory)
    .filter((path) => basename(path) === 'SKILL.md')
    .map((path) => join(cloneDirectory, dirname(path)))
    .map((skill) => ({ skill, body: readSkillBody(skill) }));
  return (project) => {
    const [count = 0, ...otherCounts] = AGENT_DIRECTORIES.map((agentDirectory) => {
      const installedSkills = readdirSync(join(project, agentDirectory))
        .map((name) => join(project, agentDirectory, name))
        .filter((skill) => existsSync(join(skill, 'SKILL.md')));
      for (const skill of installedSkills) {
        const body = readSkillBody(skill);
        const isComplete = sourceSkills.some(
          (sourceSkill) =>
            sourceSkill.body === body && containsSkillFiles(skill, sourceSkill.skill),
        );
        assert.ok(isComplete, `${skill} is not a complete copy of a skill of the repository`);
      }
      return installedSkills.length;
    });
    assert.ok(
      count > 0 && otherCounts.every((otherCount) => otherCount === count),
      `${project} lacks skills`,
    );
    return count;
  };
}
