import { copyFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { listDirectoryNames, removeRecursive } from '../../base/files/disk.ts';
import { enforceLimit, limits } from '../../base/limits.ts';
import { fromLatin1 } from '../../base/text.ts';
import type { Session } from '../source.ts';
import { createGitError } from './failures.ts';
import { type CachedPacks, findCachedPacks, storePacks } from './preview.ts';
import { createGitRunner, type GitIoOptions } from './process.ts';
import { openScratchDirectory, type ScratchDirectory } from './scratch.ts';
import type { GitSpec } from './spec.ts';

const NO_SUCH_REF = /couldn't find remote ref|no such remote ref|not our ref|unadvertised object/i;
const HASH_ALGORITHM_MISMATCH = /mismatched algorithms|repository's object format/;
/** The error of git before 2.29, or of a server that disallows the filter. */
const FILTER_UNSUPPORTED = /unknown option|filter '.*' not supported/;
/**
 * Git's value for unlimited depth. A server that cannot filter is detected by its rejection of a
 * depth.
 */
const UNLIMITED_DEPTH = '--depth=2147483647';
const REMOTE_NAME = 'skillyard-source';
/**
 * A local repository is served by a git process that Skillyard starts, so the filter can be
 * allowed.
 */
const LOCAL_UPLOAD_PACK = '--upload-pack=git -c uploadpack.allowFilter=true upload-pack';
const ALL_REFS = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];

/** A remote repository, and a temporary bare repository to fetch it into. Nothing is checked out. */
export interface Repository {
  /** Runs git on the fetched objects. */
  run(args: readonly string[], ioOptions?: GitIoOptions): Promise<void>;
  /** The full names of the remote's branches and tags. */
  listRefs(): Promise<string[]>;
  /** Fetches a ref or a full commit id, and returns its commit id if it exists. */
  fetchRef(ref: string): Promise<string | undefined>;
  /** Fetches commits with `depth` ancestors. Returns false if the server rejects one. */
  fetchCommits(ids: readonly string[], depth: number): Promise<boolean>;
  /** Fetches all history to find a commit, for a short id or a server that serves only refs. */
  searchHistory(id: string): Promise<string | undefined>;
  /** Fetches, in one request, blobs that the server filtered out of a commit. */
  fetchBlobs(commit: string, ids: readonly string[]): Promise<void>;
  /** Keeps the repository open until the command ends. */
  keepOpen(): void;
}

/**
 * A commit is fetched with its blobs smaller than `blobLimitBytes`, or all if the server cannot
 * filter.
 */
export async function withRepository<T>(
  spec: GitSpec,
  session: Session,
  callback: (repository: Repository) => Promise<T>,
  blobLimitBytes = 0,
): Promise<T> {
  if (spec.host !== '') session.assertOnline(spec.text);
  session.context.onProgress(`Fetching ${spec.text}`);
  using resources = new DisposableStack();
  const repository = await openRepository(
    resources.use(openScratchDirectory()),
    spec,
    session,
    blobLimitBytes,
  );
  let shouldStayOpen = false;
  try {
    return await callback({
      ...repository,
      keepOpen() {
        shouldStayOpen = true;
      },
    });
  } finally {
    if (shouldStayOpen && !session.signal.aborted) {
      const retainedResources = resources.move();
      session.signal.addEventListener('abort', () => retainedResources.dispose());
    }
  }
}

async function openRepository(
  scratch: ScratchDirectory,
  spec: GitSpec,
  session: Session,
  blobLimitBytes: number,
): Promise<Omit<Repository, 'keepOpen'>> {
  const remote = spec.host === '' ? resolve(session.root, spec.remote) : spec.remote;
  const packDirectory = join(scratch.directory, 'objects', 'pack');
  const git = createGitRunner(scratch, spec.text, session);
  let filter: string | undefined =
    blobLimitBytes > 0 ? `blob:limit=${blobLimitBytes}` : 'blob:none';
  /** The ref under which a preview of this source caches its packs. */
  let previewedRef: string | undefined;

  async function run(args: readonly string[], ioOptions?: GitIoOptions): Promise<void> {
    const stderr = await git(args, ioOptions);
    if (stderr !== undefined) throw createGitError(spec, stderr);
  }

  async function resetRepository(isSha256 = false): Promise<void> {
    for (const name of listDirectoryNames(scratch.directory))
      removeRecursive(resolve(scratch.directory, name));
    const format = isSha256 ? ['--object-format=sha256'] : [];
    await run(['init', '-q', '--bare', '--template=', ...format]);
  }

  async function captureOutput(args: readonly string[]) {
    let output = '';
    const stderr = await git(args, {
      onOutput(chunk) {
        output += chunk.toString('latin1');
        enforceLimit(limits.dataFile, output.length, `The list of refs of ${spec.text}`);
      },
    });
    return { stderr, output: fromLatin1(output) };
  }

  /**
   * The remote is configured only on this command line, so no other git command in the repository
   * can lazily fetch an absent blob.
   */
  function buildFetchCommand(options: readonly string[]): string[] {
    const fetchArguments = [
      'fetch',
      '--progress',
      '--no-tags',
      '--no-recurse-submodules',
      ...options,
    ];
    if (!filter) return [...fetchArguments, '--', remote];
    const settings = [
      `remote.${REMOTE_NAME}.url=${remote}`,
      `remote.${REMOTE_NAME}.promisor=true`,
      `remote.${REMOTE_NAME}.partialCloneFilter=${filter}`,
      // A server would assume that a client with a commit also has its blobs.
      'fetch.negotiationAlgorithm=noop',
    ].flatMap((setting) => ['-c', setting]);
    const serverArguments = spec.host === '' ? [LOCAL_UPLOAD_PACK] : [];
    return [
      ...settings,
      ...fetchArguments,
      `--filter=${filter}`,
      '--stdin',
      ...serverArguments,
      '--',
      REMOTE_NAME,
    ];
  }

  async function fetchRefspecs(
    refspecs: readonly string[],
    depth: readonly string[],
  ): Promise<boolean> {
    const command = [...buildFetchCommand(depth), ...refspecs];
    let stderr = await git(command);
    if (stderr && HASH_ALGORITHM_MISMATCH.test(stderr)) {
      await resetRepository(true);
      stderr = await git(command);
    }
    if (stderr === undefined) return true;
    if (NO_SUCH_REF.test(stderr)) return false;
    const failure = createGitError(spec, stderr);
    // Servers use different messages for a disallowed filter.
    const mayBeFilterError =
      filter && (failure.code === 'git-failed' || FILTER_UNSUPPORTED.test(stderr));
    const isDumbServer = depth.length > 0 && stderr.includes('not support shallow');
    if (!mayBeFilterError && !isDumbServer) throw failure;
    // With a filter, git would request the same object from a dumb HTTP server indefinitely.
    filter = undefined;
    return fetchRefspecs(refspecs, isDumbServer ? [] : depth);
  }

  async function resolveCommit(name: string): Promise<string | undefined> {
    const { output } = await captureOutput(['rev-parse', '-q', '--verify', `${name}^{commit}`]);
    return output.trim() || undefined;
  }

  async function isRefAtCommit(ref: string, commit: string): Promise<boolean> {
    if (commit === ref) return true;
    const { output } = await captureOutput(['ls-remote', '--', remote, ref, `${ref}^{}`]);
    // An annotated tag is listed twice, the second time with its commit.
    const ids = new Map(
      [...output.matchAll(/^(\w+)\t([^\n^]+)/gm)].map(([, id, name]) => [name, id]),
    );
    return ids.size > 0 && [...ids.values()].every((id) => id === commit);
  }

  /** Git recomputes each object's id, so a corrupt pack can only cause a failure. */
  async function importPacks({ commit, paths }: CachedPacks): Promise<boolean> {
    try {
      if (commit.length > 40) await resetRepository(true);
      for (const path of paths) {
        const copy = join(packDirectory, `pack-${basename(path)}`);
        copyFileSync(path, copy);
        await run(['index-pack', copy]);
      }
      await run(['ls-tree', '-r', '-d', commit]);
      return true;
    } catch {
      await resetRepository();
      return false;
    }
  }

  /** Imports `ref` from a cached preview, if it still points to the same commit on the remote. */
  async function fetchPreviewed(ref: string): Promise<string | undefined> {
    const cachedPacks = findCachedPacks(session.context, [remote, ref]);
    if (!cachedPacks || (blobLimitBytes > 0 && !cachedPacks.hasSmallFiles)) return undefined;
    return (await isRefAtCommit(ref, cachedPacks.commit)) && (await importPacks(cachedPacks))
      ? cachedPacks.commit
      : undefined;
  }

  function cachePreview(commit: string): void {
    if (previewedRef === undefined) return;
    const metadata = { commit, hasSmallFiles: blobLimitBytes > 0 };
    storePacks(session.context, [remote, previewedRef], packDirectory, metadata);
  }

  async function fetchRef(ref: string): Promise<string | undefined> {
    previewedRef = session.cachesPreviews ? ref : undefined;
    const previewedCommit = await fetchPreviewed(ref);
    if (previewedCommit || !(await fetchRefspecs([ref], ['--depth=1']))) return previewedCommit;
    const commit = await resolveCommit('FETCH_HEAD');
    if (commit) cachePreview(commit);
    return commit;
  }

  async function searchHistory(id: string): Promise<string | undefined> {
    previewedRef = undefined;
    return (await fetchRefspecs(ALL_REFS, filter ? [UNLIMITED_DEPTH] : []))
      ? resolveCommit(id)
      : undefined;
  }

  async function fetchBlobs(commit: string, ids: readonly string[]): Promise<void> {
    const input = `${ids.join('\n')}\n`;
    const stderr = filter && (await git(buildFetchCommand(['--no-write-fetch-head']), { input }));
    if (stderr !== undefined || !filter) {
      // A server may filter a commit but serve only objects that a ref points to.
      filter = undefined;
      await resetRepository(commit.length > 40);
      const isFetched =
        (await fetchRefspecs([commit], ['--depth=1'])) || (await searchHistory(commit));
      if (!isFetched) throw createGitError(spec, stderr ?? '');
    }
    cachePreview(commit);
  }

  await resetRepository();
  return {
    run,
    async listRefs() {
      const { stderr, output } = await captureOutput([
        'ls-remote',
        '--heads',
        '--tags',
        '--',
        remote,
      ]);
      if (stderr !== undefined) throw createGitError(spec, stderr);
      return output.match(/(?<=\t)refs\/[^\n^]+$/gm) ?? [];
    },
    fetchRef,
    fetchCommits: (ids, depth) => fetchRefspecs(ids, [`--depth=${depth}`]),
    searchHistory,
    fetchBlobs,
  };
}
