import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { canRunInProcess, runInProcess } from '../../support/in-process.ts';
import { cliPath, createTempDirectory, runProgram } from '../../support/sandbox.ts';
import { faultPreloadPath, SYMLINK_DENIED_FAULT } from '../harness.ts';

const ENVIRONMENT = {
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_DATE: '2026-01-01T00:00:00Z',
  GIT_COMMITTER_DATE: '2026-01-01T00:00:00Z',
  // Every source is local. Nothing listens on this port.
  npm_config_registry: 'http://127.0.0.1:9/',
};

/** Returns the shell functions that steps call. `$W` is the fixture's base directory. */
function formatShellFunctions(mode) {
  const faultCommand = `FAULT='${JSON.stringify(SYMLINK_DENIED_FAULT)}' node --require '${faultPreloadPath}'`;
  return String.raw`skillyard() { ${mode === 'links denied' ? faultCommand : 'node'} '${cliPath}' "$@"; }
write_file() { case $1 in */*) mkdir -p "${'$'}{1%/*}";; esac; printf "%b\n" "$2" > "$1"; }
write_skill() { write_file "$1/SKILL.md" "---\nname: ${'$'}{3:-${'$'}{1##*/}}\ndescription: Use it.\n---\n$2"; }
commit_all() { git add -A && git commit -q --allow-empty -m Change; }
pull_main() { git pull -q --no-rebase --no-edit origin main; }
keep_side() {
  side=$1; shift
  git diff --name-only --diff-filter=U -- "$@" | while read -r path; do
    if git checkout -q "--$side" -- "$path"; then git add -f "$path"; else git rm -qf "$path"; fi
  done
}`;
}

/**
 * Returns the record of a checkout of the user with the home directory `home`. `resolvedLinks` has
 * the entries that were managed symlinks until `cp -rL` made them directories. `managedPaths` has
 * the paths of Skillyard's symlinks, copies and generated files after its last run.
 */
export function createCheckout(name, home, overrides = {}) {
  return { name, home, resolvedLinks: new Map(), managedPaths: new Set(), ...overrides };
}

/**
 * Creates an empty base directory for two users, each with a home directory and a clone. Every
 * change is recorded as a shell line, so that `formatScript()` replays the walk.
 */
export function createFixture(mode) {
  const base = createTempDirectory();
  const functions = formatShellFunctions(mode);
  const exports = Object.entries(ENVIRONMENT).map(([name, value]) => `${name}=${value}`);
  const lines = [`W=$(mktemp -d); cd "$W"; export HOME="$W/home" ${exports.join(' ')}`, functions];
  const homes = ['home', 'teammate-home'].map((name) => ({ name, resolvedLinks: new Map() }));
  let lastId = 0;

  function recordLine(line) {
    lines.push(line);
    fixture.snapshots.clear();
  }

  function spawnShell(line) {
    const options = { cwd: fixture.getPath(), env: fixture.getEnv() };
    return runProgram('sh', ['-c', `${functions}\n${line}`], options);
  }

  const fixture = {
    base,
    mode,
    checkouts: [createCheckout('project', homes[0]), createCheckout('teammate', homes[1])],
    current: { name: '.', home: homes[0] },
    /** The metadata of each token that the user has written. */
    tokens: new Map(),
    /** Each path and content that a Skillyard command was observed to write. */
    generatedFiles: new Set(),
    /** Each path that any lockfile has listed as vendored. */
    vendoredPaths: new Set(),
    /** Cached by checkout or home directory, until the next change. */
    snapshots: new Map(),
    /** The `{ rule, detail }` records of the current step. */
    violations: [],
    /** The kinds of step that took effect, and the sides for which a conflict was resolved. */
    coverage: new Set(),
    nextId: () => ++lastId,
    getPath: (path = '.', root = fixture.current) => join(base, root.name, path),
    getEnv: ({ home } = fixture.current) => ({
      PATH: process.env.PATH,
      W: base,
      HOME: join(base, home.name),
      ...ENVIRONMENT,
    }),
    lstat: (path, root) => lstatSync(fixture.getPath(path, root), { throwIfNoEntry: false }),
    runShell(line) {
      recordLine(line);
      return spawnShell(line);
    },
    /** Runs the CLI in `layer`. `args` is split at spaces, and may contain `$W`. */
    runCli(args, layer) {
      const line = layer ? `(cd ${layer} && skillyard ${args})` : `skillyard ${args}`;
      const env = fixture.getEnv();
      recordLine(line);
      if (mode === 'links denied' || !canRunInProcess(env)) return spawnShell(line);
      const argv = args.split(' ').map((argument) => argument.replace('$W', base));
      return runInProcess(argv, { cwd: fixture.getPath(layer), env });
    },
    enterCheckout(checkout) {
      fixture.current = checkout;
      lines.push(`cd "$W/${checkout.name}" || exit; HOME="$W/${checkout.home.name}"`);
    },
    addComment: (text) => lines.push(`# ${text}`),
    formatScript: () => lines.join('\n'),
    remove: () => rmSync(base, { recursive: true, force: true }),
  };
  return fixture;
}
