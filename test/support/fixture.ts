import { createHash } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  lutimesSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { readFileTree } from '../faults/harness.ts';
import { createSandbox, writeFiles } from './sandbox.ts';
import { redirectForgesToUpstreams } from './upstream.ts';

const AGENT_DIRECTORIES = ['.agents/skills', '.claude/skills', '.kiro/skills'];

/** The pid, start time and host of a process on another machine. */
const KILLED_PROCESS = '1-1-otherhost';

// The next two functions deliberately duplicate the released algorithms. Their results are stored,
// so importing the product's versions would hide a change to them.

export function getFingerprint(text) {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

/** Returns the inode, size, mtime and mode of `path`, or their hash for a directory's files. */
export function getStatFingerprint(path) {
  const formatStats = ({ ino, size, mtimeMs, mode }) => `${ino} ${size} ${mtimeMs} ${mode}`;
  const stats = lstatSync(path);
  if (!stats.isDirectory()) return formatStats(stats);
  const lines = readdirSync(path, { recursive: true }).flatMap((name) => {
    const entryStats = statSync(join(path, name), { throwIfNoEntry: false });
    return entryStats?.isFile() ? `/${name} ${formatStats(entryStats)}` : [];
  });
  return getFingerprint([`${stats.ino}`, ...lines].sort().join('\n'));
}

/**
 * Expires the killed process's locks, and writes the unpacked files' fingerprints into its
 * journals.
 */
function restoreKilledRun(base, paths) {
  const hourAgo = new Date(Date.now() - 3_600_000);
  for (const path of paths) {
    const ownedPath = new RegExp(`^.*${KILLED_PROCESS}[^/]*`).exec(path)?.[0];
    if (ownedPath) lutimesSync(join(base, ownedPath), hourAgo, hourAgo);
  }
  for (const path of paths.filter((name) => name.endsWith('/journal.json'))) {
    const text = readFileSync(join(base, path), 'utf8');
    const fillFingerprint = (_, targetPath) => getStatFingerprint(join(base, targetPath));
    writeFileSync(join(base, path), text.replace(/<stamp ([^>]+)>/g, fillFingerprint));
  }
}

/** Creates a sandbox with the project and home directory of `fixture`. No source is reachable. */
export async function createSandboxFromFixture(fixture) {
  const sandbox = await createSandbox();
  redirectForgesToUpstreams(sandbox);
  const text = JSON.stringify(fixture)
    .replaceAll('<encoded base>', encodeURIComponent(sandbox.base))
    .replaceAll('<base>', sandbox.base)
    .replaceAll('<encoded registry>', encodeURIComponent(sandbox.registry.host))
    .replaceAll('<registry>', sandbox.registry.host)
    .replaceAll('<project fingerprint>', getFingerprint(sandbox.project.root))
    .replaceAll('<process>', KILLED_PROCESS);
  const files = JSON.parse(text);
  writeFiles(sandbox.base, files);
  restoreKilledRun(sandbox.base, Object.keys(files));
  return sandbox;
}

/** Returns a command's exit code and JSON, with the sandbox's directory replaced by `<base>`. */
export async function getJsonResult({ base, project }, ...args) {
  const { code, stdout } = await project.invoke(...args, '--json');
  return { code, ...JSON.parse(stdout.replaceAll(base, '<base>')) };
}

function listFilesRecursively(directory) {
  const entries = Object.entries(readFileTree(directory, { followsLinks: true }));
  return entries.filter(([path, text]) => text !== '/' && !path.endsWith('.skillyard-copy'));
}

/**
 * Returns the state visible to the user and their agents: the manifest, the lockfile, git's status
 * and every skill's files.
 */
export function captureOutcome({ project, home }) {
  const agentFiles = {};
  for (const [prefix, root] of Object.entries({ '': project, '~/': home })) {
    for (const directory of AGENT_DIRECTORIES.filter((name) => existsSync(root.path(name)))) {
      agentFiles[prefix + directory] = Object.fromEntries(
        listFilesRecursively(root.path(directory)),
      );
    }
  }
  return {
    manifest: project.read('skillyard.json'),
    lockfile: project.read('skillyard.lock'),
    gitStatus: project.git('status', '--porcelain', '-uall'),
    loaded: agentFiles,
  };
}
