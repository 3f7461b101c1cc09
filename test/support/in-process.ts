// Runs the built CLI inside the test's own process. Starting Node and loading the bundle take
// several times as long as a small command does.
import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';

/** Node reads `NODE_*` only as it starts, and the CLI closes a Redis connection only by exiting. */
const SUBPROCESS_ENV_PATTERN = /^(?:NODE_|SKILLYARD_REDIS_URL$)/;

let isRunning = false;

/**
 * Only one command at a time can run in-process, because it replaces the working directory and the
 * environment. A concurrent command gets a subprocess, as all do with SKILLYARD_TEST_PROCESSES=1.
 */
export function canRunInProcess(env) {
  if (isRunning || process.env.SKILLYARD_TEST_PROCESSES) return false;
  return !Object.keys(env).some((name) => SUBPROCESS_ENV_PATTERN.test(name));
}

function replaceEnvironment(env) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) {
    if (value !== undefined) process.env[name] = value;
  }
}

/** Resolves with `{ code, stdout, stderr }`. */
export async function runInProcess(args, { cwd, env }) {
  const loader = createRequire(import.meta.url)('../../packages/cli/dist/loader.cjs');
  const chunks = { 1: [], 2: [] };
  const streams = {
    isTerminal: () => false,
    write: (descriptor, data) => chunks[descriptor].push(Buffer.from(data)),
  };
  const original = { cwd: process.cwd(), env: { ...process.env } };
  isRunning = true;
  try {
    // A command may never wait for I/O, so a loop of them would starve the test's timers and servers.
    await setImmediate();
    process.chdir(cwd);
    replaceEnvironment(env);
    const code = await loader.loadProgram().runCommandLine(args, { ...process.env }, streams);
    const [stdout, stderr] = [chunks[1], chunks[2]].map((list) => Buffer.concat(list).toString());
    return { code, stdout, stderr };
  } finally {
    replaceEnvironment(original.env);
    process.chdir(original.cwd);
    isRunning = false;
  }
}
