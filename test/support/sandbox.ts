import { execFileSync, spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { canRunInProcess, runInProcess } from './in-process.ts';
import { startRegistry } from './npm-registry.ts';

export const repositoryRoot = fileURLToPath(new URL('../..', import.meta.url));
export const cliPath = join(repositoryRoot, 'packages/cli/dist/skillyard.cjs');

/** Creates a temporary directory that is deleted when the test finishes. */
export function createTempDirectory(parent = tmpdir()) {
  const directory = fs.realpathSync(fs.mkdtempSync(join(parent, 'skillyard-test-')));
  onTestFinished(() => fs.rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Writes a file tree. A value is a string, a buffer, `{ data, mode }` or `{ link }`. */
export function writeFiles(root, files) {
  for (const [name, value] of Object.entries(files)) {
    const path = resolve(root, name);
    fs.mkdirSync(dirname(path), { recursive: true });
    if (typeof value === 'string' || Buffer.isBuffer(value)) fs.writeFileSync(path, value);
    else if (value.link) fs.symlinkSync(value.link, path);
    else fs.writeFileSync(path, value.data, { mode: value.mode });
  }
}

/** Resolves with `{ code, signal, stdout, stderr }`; the promise carries the `child` process. */
export function runProgram(command, args, options) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const completion = new Promise((resolvePromise, rejectPromise) => {
    child
      .on('error', rejectPromise)
      .on('close', (code, signal) => resolvePromise({ code, signal, ...output }));
  });
  return Object.assign(completion, { child });
}

/** Returns the code of the error that a run printed. */
export const getErrorCode = (output) => /^error: .* \[([\w-]+)\]$/m.exec(output)?.[1];

/** Returns helpers that run the built CLI and git in `root`, as the user that `env` describes. */
export function openTestDirectory(root, env) {
  fs.mkdirSync(root, { recursive: true });
  const path = (name) => resolve(root, name);
  const run = (...args) => runProgram(process.execPath, [cliPath, ...args], { cwd: root, env });
  /** Like `run`, for a test that needs only the exit code and the output. */
  const invoke = (...args) =>
    canRunInProcess(env) ? runInProcess(args, { cwd: root, env }) : run(...args);
  const createExitCodeRunner =
    (code) =>
    async (...args) => {
      const result = await invoke(...args);
      expect(result.code, `skillyard ${args.join(' ')}\n${result.stdout}${result.stderr}`).toBe(
        code,
      );
      return result;
    };
  /** Runs a command that must throw `errorCode`. */
  async function fails(errorCode, ...args) {
    const result = await createExitCodeRunner(1)(...args);
    expect(getErrorCode(result.stderr), `skillyard ${args.join(' ')}\n${result.stderr}`).toBe(
      errorCode,
    );
    return result;
  }
  /** Runs a command, such as `lint`, that must finish and exit with 1 because of its result. */
  async function reportsFailure(...args) {
    const result = await createExitCodeRunner(1)(...args);
    expect(getErrorCode(result.stderr), result.stderr).toBeUndefined();
    return result;
  }
  /** Runs `check`, whose errors must have exactly the sorted `codes`. Only its JSON has them. */
  async function failsCheck(codes, ...flags) {
    const result = await reportsFailure('check', ...flags);
    const isJson = flags.includes('--json');
    const { stdout } = isJson ? result : await reportsFailure('check', ...flags, '--json');
    const errors = JSON.parse(stdout).diagnostics.filter(({ severity }) => severity === 'error');
    expect([...new Set(errors.map(({ code }) => code))].sort()).toEqual(codes);
    return result;
  }
  const read = (name) => fs.readFileSync(path(name), 'utf8');
  return {
    root,
    env,
    path,
    run,
    invoke,
    read,
    ok: createExitCodeRunner(0),
    fails,
    reportsFailure,
    failsCheck,
    failsUsage: createExitCodeRunner(2),
    json: async (...args) => JSON.parse((await createExitCodeRunner(0)(...args, '--json')).stdout),
    readJson: (name) => JSON.parse(read(name)),
    write: (files) => writeFiles(root, files),
    exists: (name) => fs.existsSync(path(name)),
    remove: (name) => fs.rmSync(path(name), { recursive: true }),
    git: (...args) =>
      execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }),
    withEnv: (extraEnv) => openTestDirectory(root, { ...env, ...extraEnv }),
    at: (name) => openTestDirectory(path(name), env),
    /** Returns the skills that an agent loads from a directory: each entry's name and SKILL.md text. */
    readVisibleSkills(directory = '.claude/skills') {
      const names = fs.existsSync(path(directory)) ? fs.readdirSync(path(directory)).sort() : [];
      const loadableNames = names.filter((name) =>
        fs.existsSync(path(`${directory}/${name}/SKILL.md`)),
      );
      return Object.fromEntries(
        loadableNames.map((name) => [name, read(`${directory}/${name}/SKILL.md`)]),
      );
    },
  };
}

/** Creates a clean environment with `home` as its home directory. */
export function createUserEnv(home, registryUrl) {
  writeFiles(home, {
    '.npmrc': `registry=${registryUrl}\n`,
    '.gitconfig': '[user]\nname=Test\nemail=test@example.invalid\n[init]\ndefaultBranch=main\n',
  });
  return {
    PATH: process.env.PATH,
    HOME: home,
    GIT_CONFIG_NOSYSTEM: '1',
    npm_config_globalconfig: join(home, 'no-system-npmrc'),
  };
}

/** Creates a user with an empty home directory, an empty git project and a dedicated registry. */
export async function createSandbox() {
  const base = createTempDirectory();
  const registry = await startRegistry();
  const env = createUserEnv(join(base, 'home'), registry.url);
  const project = openTestDirectory(join(base, 'project'), env);
  project.git('init', '-q');
  let cloneCount = 0;
  return {
    base,
    registry,
    project,
    home: openTestDirectory(env.HOME, env),
    /**
     * Commits the project and clones it, for the same user or for a new user with an empty home
     * directory.
     */
    clone({ newUser = false } = {}) {
      project.git('add', '-A');
      project.git('commit', '-q', '--allow-empty', '-m', 'Share');
      const root = join(base, `clone-${++cloneCount}`);
      project.git('clone', '-q', '.', root);
      return openTestDirectory(root, newUser ? createUserEnv(`${root}-home`, registry.url) : env);
    },
  };
}

/**
 * Returns the sandbox's environment, with the built CLI as `skillyard` in `bin`, and `bin` on the
 * PATH.
 */
export function createEnvWithSkillyardOnPath({ base, project }, bin = join(base, 'bin')) {
  const data = `#!/bin/sh\nexec "${process.execPath}" "${cliPath}" "$@"\n`;
  writeFiles(bin, { skillyard: { data, mode: 0o755 } });
  return { ...project.env, PATH: `${bin}:${project.env.PATH}` };
}
