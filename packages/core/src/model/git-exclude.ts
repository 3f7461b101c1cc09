import { dirname, join, resolve } from 'node:path';
import { fromLatin1, LATIN1_BOM, splitBom, toLatin1 } from '../base/text.ts';
import { LOCAL_FILES, STORE_NAME } from './layer.ts';
import type { ExcludeBlock } from './plan.ts';
import type { FileQueries, GitDirectories } from './snapshot/files.ts';

/** The name of the mutex in git's `info` directory. */
export const EXCLUDE_MUTEX = 'skillyard-mutex';
/** Matches one project's block in one worktree. The label is `<worktree name>:<project path>`. */
const BLOCK = /^# begin skillyard ([^:\n]*):(.*)\n[\s\S]*?^# end skillyard \1:\2\n/gm;

/** Returns the content of the exclude file at `path` with the block, or undefined if it is current. */
export function editExcludeFile(
  files: FileQueries,
  path: string,
  { gitDirectories, label, lines }: ExcludeBlock,
) {
  const beginMarker = toLatin1(`# begin skillyard ${label}\n`);
  const block = lines && beginMarker + toLatin1(`${lines}# end skillyard ${label}\n`);
  // Latin-1 preserves every byte, and git allows the user's lines to be in any encoding.
  const [, previousContent] = splitBom(files.readBytes(path)?.toString('latin1'), LATIN1_BOM);
  let isCurrent = block === '';
  const rest = previousContent.replace(
    BLOCK,
    (existingBlock, worktree: string, project: string) => {
      isCurrent ||= existingBlock === block;
      if (existingBlock === block) return existingBlock;
      const [name = '', pattern = ''] = [worktree, project].map(fromLatin1);
      if (existingBlock.startsWith(beginMarker) || !isInUse(files, gitDirectories, name, pattern))
        return '';
      return name === gitDirectories.worktreeName
        ? existingBlock
        : withoutPlacementLines(existingBlock);
    },
  );
  // The block is prepended, so that the user's lines take precedence.
  const nextContent = isCurrent ? rest : block + rest;
  return nextContent === previousContent ? undefined : Buffer.from(nextContent, 'latin1');
}

/** Reduces another worktree's `block` to the lines for its local files. Returns '' if it has none. */
function withoutPlacementLines(block: string): string {
  const lines = block.split(/(?<=\n)/);
  const localFileLines = lines.filter((line) =>
    LOCAL_FILES.some((name) => line.endsWith(`/${name}\n`)),
  );
  return localFileLines.length > 0 ? [lines[0], ...localFileLines, lines.at(-1)].join('') : '';
}

/**
 * Whether the project at `pattern` in `worktree` still has a store. A stale block would make git
 * ignore a user's files.
 */
function isInUse(
  files: FileQueries,
  gitDirectories: GitDirectories,
  worktree: string,
  pattern: string,
): boolean {
  const registeredGitPath =
    worktree &&
    files
      .readBytes(join(gitDirectories.commonDirectory, 'worktrees', worktree, 'gitdir'))
      ?.toString()
      .trim();
  if (worktree && !registeredGitPath) return false;
  const gitPath = registeredGitPath
    ? resolve(gitDirectories.commonDirectory, 'worktrees', worktree, registeredGitPath)
    : gitDirectories.commonDirectory;
  const gitRoot =
    worktree === gitDirectories.worktreeName ? gitDirectories.worktreeRoot : dirname(gitPath);
  // An inaccessible worktree may be in use in a container, or on an unmounted disk.
  if (!files.getLinkStats(join(gitRoot, '.git'))) return true;
  return (
    files.getLinkStats(join(gitRoot, pattern.replace(/\\(.)/g, '$1'), STORE_NAME)) !== undefined
  );
}
