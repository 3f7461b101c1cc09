import type { Files } from './fixtures.ts';
import { getPeerCommand, PEERS } from './peers.ts';
import { type CommandLine, npmCommand, skillyardCommand } from './programs.ts';

export const JOBS = ['add', 'restore', 'no-op', 'list'] as const;
export type Job = (typeof JOBS)[number];

export const AGENT_DIRECTORIES = ['.agents/skills', '.claude/skills'];

/** A tool that installs skills from npm packages into both agent directories. */
export interface Installer {
  label: string;
  kind: 'ours' | 'node' | 'native' | 'floor';
  /** The project's files before `add`. */
  initialFiles: Files;
  /** The files that a team commits, which a new clone contains. */
  committedFiles: string[];
  /** The commands of each job, run sequentially. */
  jobs: Partial<Record<Job, CommandLine[]>>;
}

const initialFiles = { 'package.json': '{"name":"project","private":true}' };

/**
 * npm fetches the packages, and `syncCommand` installs their skills. The no-op job runs only
 * `syncCommand`.
 */
function createNpmInstaller(
  packages: string[],
  syncCommand: CommandLine,
  listCommand: CommandLine,
) {
  return {
    kind: 'node',
    initialFiles,
    committedFiles: ['package.json', 'package-lock.json'],
    jobs: {
      add: [[...npmCommand, 'install', '--save-dev', '--ignore-scripts', ...packages], syncCommand],
      restore: [[...npmCommand, 'ci', '--prefer-offline', '--ignore-scripts'], syncCommand],
      'no-op': [syncCommand],
      list: [listCommand],
    },
  } satisfies Omit<Installer, 'label'>;
}

/** Each factory downloads its peer tools on its first call. */
export const INSTALLERS: Record<string, (packages: string[]) => Installer> = {
  skillyard: (packages) => ({
    label: 'Skillyard',
    kind: 'ours',
    initialFiles: {},
    committedFiles: ['skillyard.json', 'skillyard.lock'],
    jobs: {
      add: [[...skillyardCommand, 'add', '--yes', ...packages]],
      restore: [[...skillyardCommand, 'install']],
      'no-op': [[...skillyardCommand, 'install']],
      list: [[...skillyardCommand, 'list']],
    },
  }),

  skills(packages) {
    const skillsCommand = getPeerCommand('skills');
    const syncCommand = [...skillsCommand, 'experimental_sync', '-a', 'claude-code', 'codex', '-y'];
    return {
      label: `npm + skills ${PEERS.skills.version}`,
      ...createNpmInstaller(packages, syncCommand, [...skillsCommand, 'list', '--json']),
    };
  },

  'skills-npm'(packages) {
    const syncCommand = [
      ...getPeerCommand('skills-npm'),
      '-a',
      'claude-code',
      '-a',
      'codex',
      '--yes',
    ];
    return {
      label: `npm + skills-npm ${PEERS['skills-npm'].version}`,
      // This tool has no list command, so the fastest peer with one is used.
      ...createNpmInstaller(packages, syncCommand, [...getPeerCommand('openskills'), 'list']),
    };
  },

  pnpm(packages) {
    const pnpmCommand = getPeerCommand('pnpm');
    const permissions = Object.fromEntries(packages.map((name) => [name, { skills: true }]));
    const settings = JSON.stringify({ skills: { dirs: AGENT_DIRECTORIES }, permissions }, null, 2);
    const installCommand = [...pnpmCommand, 'install', '--frozen-lockfile', '--ignore-scripts'];
    return {
      label: `pnpm ${PEERS.pnpm.version} (native)`,
      kind: 'native',
      initialFiles: { ...initialFiles, 'pnpm-workspace.yaml': settings },
      committedFiles: ['package.json', 'pnpm-lock.yaml', 'pnpm-workspace.yaml'],
      jobs: {
        add: [[...pnpmCommand, 'add', '--save-dev', '--ignore-scripts', ...packages]],
        restore: [installCommand],
        'no-op': [installCommand],
      },
    };
  },
};

/** A baseline that only starts Node: the lower bound for any Node-based tool. */
export const BARE_NODE: Installer = {
  label: 'Node, an empty script',
  kind: 'floor',
  initialFiles: { 'empty.cjs': '' },
  committedFiles: ['empty.cjs'],
  jobs: Object.fromEntries(JOBS.map((job) => [job, [[process.execPath, 'empty.cjs']]])),
};
