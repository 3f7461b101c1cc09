import { createTextFile, type FileTree, readText, tryLstat } from '@skillyard/core/base';
import type { ComponentInfo, ConflictCandidate } from '@skillyard/core/commands';
import { KIND_HANDLERS } from '@skillyard/core/kinds';
import {
  listReadableFiles,
  memoizeByObject,
  readSkillBody,
  readSkillCapabilities,
  type Snapshot,
} from '@skillyard/core/runtime';
import { MAX_DISPLAY_BYTES } from '@skillyard/web/files';
import { type Content, html } from '@skillyard/web/html';
import { renderMarkdown } from '@skillyard/web/markdown';
import { renderCapabilities } from './capabilities.ts';
import { listSkillPaths } from './file-fingerprints.ts';

/** The displayed contents of one candidate of a conflict. */
export interface CandidateContents {
  excerpt: Content;
  /** The files that are compared with those of the other candidates. */
  files: FileTree;
}

const indexItemsByFile = memoizeByObject(({ catalog }: Snapshot) => {
  const items = [...catalog.resolutions.values()].flatMap(({ candidates }) => candidates);
  return new Map(items.map((item) => [item.file, item]));
});

/**
 * Reads only a subagent's or command's regular file: other kinds share a file, and a symlink could
 * point to a private one.
 */
function readComponentText({ kind, path }: ComponentInfo): string | undefined {
  const stats = KIND_HANDLERS[kind].placement === 'file' ? tryLstat(path) : undefined;
  return stats?.isFile() && stats.size <= MAX_DISPLAY_BYTES ? readText(path) : undefined;
}

export function readCandidateContents(
  snapshot: Snapshot,
  candidate: ConflictCandidate | ComponentInfo,
): CandidateContents {
  if ('kind' in candidate) {
    const text = readComponentText(candidate);
    const source = text && html`<pre class="excerpt" tabindex="0">${text}</pre>`;
    return {
      excerpt: [source, renderCapabilities(candidate.powers)],
      files: new Map(text ? [[`${candidate.name}.md`, createTextFile(text)]] : []),
    };
  }
  const item = indexItemsByFile(snapshot).get(candidate.path);
  const isEdited = snapshot.entries.some((entry) => entry.item === item && entry.skill.edited);
  return {
    excerpt:
      item &&
      html`<div class="excerpt" tabindex="0">${renderMarkdown(readSkillBody(item))}</div>${renderCapabilities(readSkillCapabilities(item, isEdited))}`,
    files: new Map(item && listReadableFiles(item)),
  };
}

/** Lists the files from which a candidate's contents are rendered. */
export function listCandidatePaths(
  snapshot: Snapshot,
  { path }: ConflictCandidate | ComponentInfo,
): string[] {
  const item = indexItemsByFile(snapshot).get(path);
  return item ? listSkillPaths(item) : [path];
}
