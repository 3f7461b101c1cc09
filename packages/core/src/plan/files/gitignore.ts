import { basename, dirname, join } from 'node:path';
import { AGENTS } from '../../agents/table.ts';
import { getParentPath, joinPath } from '../../base/files/paths.ts';
import {
  formatIgnoreFile,
  type GeneratedPath,
  getIgnorePatterns,
  parseIgnoreFile,
  toIgnorePattern,
} from '../../model/ignore-file.ts';
import {
  DEFAULT_FILE_MODE,
  type LayerPlan,
  type Operation,
  READ_ONLY_MODE,
} from '../../model/plan.ts';
import type { FileWorkspace } from '../../model/snapshot/files.ts';
import { readRegularFile } from '../../model/snapshot/files.ts';

const TITLE =
  'generated for this worktree. To write your own, delete it and then run skillyard install.';
/** Version 0.2.0 also generated `.npmignore` files, which are removed. */
const IGNORE_FILE_NAMES = ['.gitignore', '.ignore', '.npmignore'];

/**
 * Plans the project's generated `.gitignore` files. They are untracked and ignore themselves, so
 * they apply to this worktree alone, unlike git's `info/exclude`. A pattern is added before its path
 * is generated, and removed before that path becomes unmanaged. So if the process is killed at any
 * step, git ignores every generated path and no unmanaged path.
 */
export function planGitignores(
  workspace: FileWorkspace,
  plan: LayerPlan,
  note: (message: string) => void,
): Operation[] {
  const operations: Operation[] = [];
  const plannedContents = new Map<string, Buffer | undefined>();
  const readFile = (path: string) =>
    plannedContents.has(path) ? plannedContents.get(path) : readRegularFile(workspace, path);

  /** Makes the files list exactly `generated`. Returns the directories that no file can cover. */
  function planPatterns(generated: readonly GeneratedPath[], isEarly: boolean): string[] {
    function writeFile(path: string, content: Buffer, mode: number): void {
      const previous = readFile(path);
      if (previous?.equals(content)) return;
      plannedContents.set(path, content.length > 0 ? content : undefined);
      operations.push({
        type: 'write',
        path,
        content: plannedContents.get(path),
        mode,
        expectedText: `${previous ?? ''}`,
        isEarly,
      });
    }
    const byDirectory = Map.groupBy(generated, ({ path }) => dirname(path));
    const { desiredPatterns, unignoredDirectories } = assignPatterns(workspace, plan, byDirectory);
    // Write before removing, so that every entry stays ignored while its patterns move to another
    // file.
    for (const [path, patterns] of desiredPatterns)
      writeFile(path, formatIgnoreFile({ title: TITLE, patterns }), READ_ONLY_MODE);
    const existingPaths = workspace
      .listIgnoreLocations(plan.layer, [...plan.agentDirectories, ...byDirectory.keys()])
      .flatMap((location) => IGNORE_FILE_NAMES.map((name) => joinPath(location, name)));
    for (const path of [...existingPaths, ...plannedContents.keys()]) {
      const bytes = !desiredPatterns.has(path) && readFile(path);
      if (!bytes) continue;
      // If the user has edited the file, only the generated lines are removed.
      const { userContent } = parseIgnoreFile(bytes, () => [
        ...IGNORE_FILE_NAMES.map(toIgnorePattern),
        ...generated.flatMap((entry) => getIgnorePatterns(dirname(path), entry)),
      ]);
      writeFile(path, userContent, DEFAULT_FILE_MODE);
    }
    return unignoredDirectories;
  }

  const planned = listPlannedPaths(plan);
  // A symlink's patterns un-ignore a directory at the same path, unless a later pattern ignores it.
  const { links = [], others = [] } = Object.groupBy(
    listOutgoingPaths(workspace, plan),
    ({ type }) => (type === 'link' ? 'links' : 'others'),
  );
  const hasOutgoingPaths = links.length + others.length > 0;
  if (hasOutgoingPaths) planPatterns([...links, ...planned, ...others], true);
  for (const directory of planPatterns(planned, !hasOutgoingPaths)) {
    note(
      `Git does not ignore the generated files in ${directory}, because Skillyard cannot write a .gitignore for it. Move the rules of that directory's .gitignore to a .gitignore in a parent directory, then run skillyard install.`,
    );
  }
  return operations;
}

/** The generated paths once `plan` is applied. */
function listPlannedPaths({ placements, componentPaths }: LayerPlan): GeneratedPath[] {
  return placements.directories
    .flatMap(({ directory, links, copies }) => [
      ...links.map((name): GeneratedPath => ({ path: joinPath(directory, name), type: 'link' })),
      ...copies.map(
        (name): GeneratedPath => ({ path: joinPath(directory, name), type: 'directory' }),
      ),
    ])
    .concat(componentPaths);
}

/** The generated paths that `plan` removes, or replaces with an entry of another type. */
function listOutgoingPaths(workspace: FileWorkspace, { operations }: LayerPlan): GeneratedPath[] {
  return operations.flatMap((operation): GeneratedPath | [] => {
    const { type, path, isEarly } = operation;
    if (type === 'link' && operation.isTemporary) return { path, type };
    const stats =
      !isEarly && ['remove', 'link', 'copy-skill'].includes(type) && workspace.getLinkStats(path);
    if (!stats || !workspace.isGenerated(path)) return [];
    if (stats.isSymbolicLink()) return type === 'link' ? [] : { path, type: 'link' };
    return type === 'copy-skill' ? [] : { path, type: stats.isDirectory() ? 'directory' : 'file' };
  });
}

/** Assigns the patterns for the entries of each directory to an ignore file. */
function assignPatterns(
  workspace: FileWorkspace,
  { layer, state, files }: LayerPlan,
  byDirectory: ReadonlyMap<string, GeneratedPath[]>,
) {
  const { getLinkStats } = workspace;
  const reservedDirectories = AGENTS.flatMap(({ project, writesGitignore }) =>
    project && writesGitignore ? joinPath(layer.root, getParentPath(project)) : [],
  );
  const listCandidates = (directory: string) =>
    workspace
      .listIgnoreDirectories(layer, directory)
      .map((location) => join(location, '.gitignore'));
  // A fresh checkout has every tracked file, so a restore need not run git.
  const isRestore = state.generation === 1 && files.length === 0;

  function isGeneratedOrAbsent(path: string): boolean | undefined {
    if (!getLinkStats(path)) return workspace.isEntryWriteAllowed(layer, path);
    const bytes = readRegularFile(workspace, path);
    return bytes && bytes.length > 0 && parseIgnoreFile(bytes).userContent.length === 0;
  }

  /** Whether Skillyard may generate the `.gitignore` at `path` for `entries`. */
  function isAvailable(path: string, entries: readonly GeneratedPath[]): unknown {
    const location = dirname(path);
    // npm never packs a symlink, and skips a `.gitignore` that has a sibling `.npmignore`.
    const wouldBePacked =
      entries.some(({ path, type }) => type !== 'link' && dirname(path) !== location) &&
      !isGeneratedOrAbsent(join(location, '.npmignore'));
    if (wouldBePacked || reservedDirectories.includes(location) || !isGeneratedOrAbsent(path))
      return false;
    // Git would report a generated file at a tracked path as the user's modification.
    return (
      isRestore ||
      getLinkStats(path) ||
      !workspace.listTrackedFiles([...byDirectory.keys()].flatMap(listCandidates)).includes(path)
    );
  }

  const desiredPatterns = new Map<string, string[]>();
  const unignoredDirectories: string[] = [];
  for (const [directory, entries] of byDirectory) {
    const path = listCandidates(directory).find((candidate) => isAvailable(candidate, entries));
    if (!path) {
      unignoredDirectories.push(directory);
      continue;
    }
    const location = dirname(path);
    const patterns = (desiredPatterns.get(path) ?? ['/.gitignore']).concat(
      entries.flatMap((entry) => getIgnorePatterns(location, entry)),
    );
    desiredPatterns.set(path, patterns);
    // pi skips the entries of a `.gitignore` in its skills directory, unless an `.ignore` there
    // negates them.
    const negationPath = join(location, '.ignore');
    if (location === directory && isGeneratedOrAbsent(negationPath)) {
      desiredPatterns.set(
        negationPath,
        entries.map(({ path }) => `!${toIgnorePattern(basename(path))}`),
      );
      patterns.push('/.ignore');
    }
  }
  return { desiredPatterns, unignoredDirectories };
}
