import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { LAYERS, stripLayer } from './layout.ts';
import { classifyFiles } from './ownership.ts';
import { findTokens } from './tokens.ts';

/** Backups and caches: content that is only in one of these has left the work tree. */
const EXCLUDED_PATH = /^(?:\.git|\.npm|\.skillyard\/(?:undo|backups|plugins))$/;

/** Returns each file's content by relative path. A symlink's content is `-> target`. */
export function readFiles(directory, prefix = '', files = new Map()) {
  if (!prefix && !existsSync(directory)) return files;
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    const [path, absolutePath] = [prefix + entry.name, `${directory}/${entry.name}`];
    if (EXCLUDED_PATH.test(stripLayer(path))) continue;
    if (entry.isDirectory()) readFiles(absolutePath, `${path}/`, files);
    else if (entry.isSymbolicLink()) files.set(path, `-> ${readlinkSync(absolutePath)}`);
    else files.set(path, readFileSync(absolutePath, 'latin1'));
  }
  return files;
}

export function readGitOutput(fixture, checkout, args) {
  const [cwd, env] = [fixture.getPath('.', checkout), fixture.getEnv(checkout)];
  return execFileSync('git', args, { cwd, env, encoding: 'latin1', maxBuffer: 2 ** 28 });
}

/** `visiblePaths` are those whose changes `git status` shows and `git add -A` stages. */
function readGitPaths(fixture, checkout) {
  const args = ['ls-files', '-z', '-v', '--cached', '--others', '--exclude-standard'];
  const records = readGitOutput(fixture, checkout, args).split('\0').filter(Boolean);
  const selectPaths = (tag) =>
    new Set(records.filter((record) => tag.test(record)).map((record) => record.slice(2)));
  return { trackedPaths: selectPaths(/^[^?]/), visiblePaths: selectPaths(/^[HM?]/) };
}

/** Reads the lockfiles as text, because they may have conflict markers. */
function listVendoredPaths(files) {
  return LAYERS.flatMap((layer) => {
    const matches = (files.get(`${layer}skillyard.lock`) ?? '').matchAll(/^\s*"(\.\w+\/[^"]+)":/gm);
    return [...matches].map(([, path]) => layer + path);
  });
}

/** Returns the state of `root`, which is a checkout or a home directory. */
export function getSnapshot(fixture, root = fixture.current) {
  return fixture.snapshots.getOrInsertComputed(root, () => {
    const isCheckout = 'home' in root;
    const files = readFiles(fixture.getPath('.', root));
    const tokenEntries = [...files].map(([path, content]) => [path, findTokens(content)]);
    const vendoredPaths = new Set(listVendoredPaths(files));
    for (const path of vendoredPaths) fixture.vendoredPaths.add(path);
    const snapshot = {
      root,
      isCheckout,
      files,
      vendoredPaths,
      tokensByPath: new Map(tokenEntries.filter(([, tokens]) => tokens.length > 0)),
      trackedPaths: new Set(),
      ...(isCheckout && readGitPaths(fixture, root)),
      /** Computed on first use, so that a command's output can be recorded first. */
      get ownership() {
        const value = classifyFiles(fixture, snapshot);
        Object.defineProperty(snapshot, 'ownership', { value });
        return value;
      },
    };
    return snapshot;
  });
}

/** Returns snapshots of the current user's home directory and checkouts. */
export function getUserSnapshots(fixture) {
  const { home } = fixture.current;
  const checkouts = fixture.checkouts.filter((checkout) => checkout.home === home);
  return [home, ...checkouts]
    .filter((root) => fixture.lstat('.', root))
    .map((root) => getSnapshot(fixture, root));
}
