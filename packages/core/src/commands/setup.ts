import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { applyHookOperation } from '../apply/git-hooks.ts';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { isInside, toPortablePath } from '../base/files/paths.ts';
import { queryGit } from '../base/git/repository.ts';
import { openFileQueries, openFileWorkspace } from '../load/file-queries.ts';
import { resolveTargetLayer } from '../load/find-project.ts';
import { requireGitRoot } from '../load/git.ts';
import { readManifestFile } from '../load/manifest-file.ts';
import type { ChangeReport } from '../model/api/changes.ts';
import type { SetupOptions } from '../model/api/options.ts';
import type { SetupReport } from '../model/api/reports.ts';
import { createProjectLayer } from '../model/layer.ts';
import { getCurrentGenerationPath } from '../model/state.ts';
import { type Hook, planGitHooks } from '../plan/files/git-hooks.ts';
import { createHookBlock, quoteShellWord } from '../plan/files/hook-text.ts';
import { listNetOperations } from '../plan/files/list-operations.ts';
import { installExtensions } from './install.ts';

const HOOK_NAMES = ['post-checkout', 'post-merge', 'post-rewrite'];

/** Adds or removes the git hooks that keep the project's checkouts in sync. */
export function setUpGitHooks(
  context: Context,
  { off, dryRun = false }: SetupOptions = {},
): SetupReport {
  const workspace = openFileWorkspace(context);
  const exists = (...segments: string[]) => workspace.isDirectory(join(...segments)) !== undefined;
  const { root } = resolveTargetLayer(context);
  const gitRoot = requireGitRoot(context, root);
  const resolveGitPath = (...args: string[]) =>
    workspace.getRealPath(
      resolve(gitRoot, queryGit(context, gitRoot, ['rev-parse', ...args])?.trimEnd() ?? ''),
    );
  const [activeHookDirectory, gitCommonDirectory] = [
    resolveGitPath('--git-path', 'hooks'),
    resolveGitPath('--git-common-dir'),
  ];
  const directory = root === gitRoot ? '.' : `./${toPortablePath(gitRoot, root)}`;

  function listHooks(hookDirectory: string): Hook[] {
    // An external hook directory may apply to all of the user's repositories, including untrusted
    // clones.
    const isShared =
      !isInside(gitRoot, hookDirectory) && !isInside(gitCommonDirectory, hookDirectory);
    const block = isShared
      ? createHookBlock(`${directory} of ${gitCommonDirectory}`, directory, [
          `[ "$(git rev-parse --git-common-dir)" -ef ${quoteShellWord(gitCommonDirectory)} ]`,
        ])
      : createHookBlock(directory, directory, []);
    const isHusky = basename(hookDirectory) === '_' && exists(hookDirectory, 'h');
    if (!isHusky) return HOOK_NAMES.map((name) => ({ path: join(hookDirectory, name), block }));
    const scripts = HOOK_NAMES.map((name) => join(dirname(hookDirectory), name));
    // Husky's scripts are committed, so an older branch lacks the managed block. Its stubs persist
    // across branches.
    const script = quoteShellWord(
      toPortablePath(gitRoot, join(dirname(hookDirectory), 'post-checkout')),
    );
    const fallbackConditions = ['[ "$(printenv HUSKY)" != 0 ]', `! grep -qs skillyard ${script}`];
    return [
      ...scripts.map((path) => ({ path, block, isRunByShell: true })),
      {
        path: join(hookDirectory, 'post-checkout'),
        block: createHookBlock(directory, directory, fallbackConditions),
      },
    ];
  }

  // `core.hooksPath` may have been set since the hooks were added.
  const hookDirectories = off
    ? new Set([activeHookDirectory, join(gitCommonDirectory, 'hooks')])
    : [activeHookDirectory];
  if (!off && workspace.isDirectory(activeHookDirectory) === false) {
    throw new SkillyardError(
      'not-a-folder',
      `Git looks for hooks in ${activeHookDirectory}, which is not a directory.`,
      {
        hint: 'Hooks are disabled in this repository. See: git config --show-origin core.hooksPath',
      },
    );
  }
  const hooks = [...hookDirectories].flatMap(listHooks);
  const { changes, operations } = planGitHooks(workspace, hooks, off);
  if (!dryRun) operations.forEach(applyHookOperation);

  const isOnPath = (context.env.PATH ?? '')
    .split(delimiter)
    .some((bin) => exists(bin, 'skillyard'));
  const isInTree =
    isInside(gitRoot, activeHookDirectory) && !isInside(gitCommonDirectory, activeHookDirectory);
  const notes = [
    !isOnPath && 'The hooks do nothing until `skillyard` is on the PATH.',
    isInTree &&
      changes.length > 0 &&
      'Commit the hooks. They do nothing for a teammate without Skillyard.',
    !isInTree &&
      exists(gitRoot, '.husky') &&
      'Husky is not active here yet. Once it is, run setup again.',
    ...hooks.map(
      ({ path }) =>
        workspace.readBytes(path)?.includes('skillyard install') &&
        `${path} also runs skillyard install. That line can be removed.`,
    ),
  ].filter((note) => typeof note === 'string');
  return {
    dryRun,
    changed: changes.length > 0,
    hooks: changes,
    ...(dryRun && { operations: listNetOperations(workspace, operations) }),
    notes: off ? [] : notes,
  };
}

/**
 * The command that the hooks run. Uses the working directory as the project root: on a branch
 * without the manifest, an upward search would find another project. Returns undefined if there is
 * nothing to report.
 */
export async function syncAfterCheckout(context: Context): Promise<ChangeReport | undefined> {
  const layer = createProjectLayer(context.cwd);
  const hasManifest = readManifestFile(layer.root).text !== undefined;
  if (!hasManifest && !openFileQueries().getLinkStats(getCurrentGenerationPath(layer)))
    return undefined;
  const report = await installExtensions(context, { frozen: true, layer });
  return hasManifest && report.extensions.length > 0 ? report : undefined;
}
