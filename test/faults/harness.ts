import * as fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { cliPath, runProgram } from '../support/sandbox.ts';

/** `npm run test:faults` enables the long run; `npm test` does the quick run. */
export const isLongRun = process.env.SKILLYARD_FAULTS === 'long';
export const randomSeed = Number(process.env.SKILLYARD_FAULTS_SEED ?? 1);

export const SYMLINK_DENIED_FAULT = { action: 'EPERM', match: '^symlink', isPersistent: true };

export const faultPreloadPath = fileURLToPath(new URL('inject-fault.cjs', import.meta.url));

/** Runs the CLI with inject-fault.cjs preloaded. */
export function runWithFault({ root, env }, injectedFault, args) {
  return runProgram(process.execPath, ['--require', faultPreloadPath, cliPath, ...args], {
    cwd: root,
    env: { ...env, FAULT: JSON.stringify(injectedFault) },
  });
}

/** Resolves once `run` has written `text` to stderr, or has exited. */
export function waitForStderr(run, text) {
  const textWritten = new Promise((resolve) => {
    run.child.stderr.on('data', (chunk) => chunk.includes(text) && resolve());
  });
  return Promise.race([textWritten, run]);
}

/** Pauses the CLI before the first step that matches `match`, awaits `onPaused`, then resumes it. */
export async function runInterrupted(directory, match, args, onPaused) {
  const run = runWithFault(directory, { action: 'stop', match }, args);
  expect(await waitForStderr(run, '<stopped>'), `no step matched ${match}`).toBeUndefined();
  try {
    await onPaused(run.child);
  } finally {
    // The process prints `<stopped>` just before SIGSTOP, so an early SIGCONT would be lost.
    const resumeTimer = setInterval(() => run.child.kill('SIGCONT'), 20);
    await run.finally(() => clearInterval(resumeTimer));
  }
  return run;
}

export async function killAtStep(directory, match, args, stepNumber = 1) {
  const { signal, stderr } = await runWithFault(
    directory,
    { action: 'kill', match, at: stepNumber },
    args,
  );
  expect(signal, `no step matched ${match}\n${stderr}`).toBe('SIGKILL');
}

/** Maps each path under `root` to a file's content, a symlink's target, or `/` for a directory. */
export function readFileTree(root, { followsLinks = false } = {}) {
  const tree = {};
  function visitDirectory(directory, prefix) {
    for (const name of fs.readdirSync(directory).sort()) {
      const path = join(directory, name);
      const stats = followsLinks ? fs.statSync(path) : fs.lstatSync(path);
      if (stats.isDirectory()) {
        tree[prefix + name] = '/';
        visitDirectory(path, `${prefix}${name}/`);
      } else if (stats.isSymbolicLink()) tree[prefix + name] = `-> ${fs.readlinkSync(path)}`;
      else tree[prefix + name] = (stats.mode & 0o100 ? '*' : '') + fs.readFileSync(path, 'latin1');
    }
  }
  if (fs.existsSync(root)) visitDirectory(root, '');
  return tree;
}

/**
 * Returns the skills that an agent loads from `directory`: the files of each, by the name in its
 * header.
 */
export function readLoadedSkills(directory) {
  const skills = {};
  for (const entry of fs.existsSync(directory) ? fs.readdirSync(directory) : []) {
    if (!fs.existsSync(join(directory, entry)) || entry.endsWith('+plugin')) continue;
    const { '.skillyard-copy': _, ...files } = readFileTree(join(directory, entry), {
      followsLinks: true,
    });
    const name = /^name: (.+)$/m.exec(files['SKILL.md'] ?? '')?.[1] ?? `broken ${entry}`;
    // A temporary symlink duplicates a directory while it is replaced. Only git reads
    // `.gitattributes`.
    const [previousFiles, currentFiles] = [skills[name], files].map((skillFiles) => ({
      ...skillFiles,
      '.gitattributes': '',
    }));
    if (skills[name])
      expect(currentFiles, `${directory} has two skills called ${name}`).toEqual(previousFiles);
    skills[name] = files;
  }
  return skills;
}

/**
 * Calls `processItem` on each item, `maxConcurrency` at a time. Throws only after all workers have
 * settled.
 */
export async function runConcurrently(items, processItem, maxConcurrency = 3) {
  const queue = [...items];
  const workers = Array.from({ length: maxConcurrency }, async () => {
    while (queue.length > 0) await processItem(queue.shift());
  });
  for (const { status, reason } of await Promise.allSettled(workers)) {
    if (status === 'rejected') throw reason;
  }
}
