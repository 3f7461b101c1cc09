import { isJsonEqual } from '../../base/collections.ts';
import { formatIgnoreFile, type IgnoreBlock, parseIgnoreFile } from '../../model/ignore-file.ts';
import type { FileWrite, LayerPlan, Operation } from '../../model/plan.ts';
import type { FileWorkspace } from '../../model/snapshot/files.ts';

/** The input for planning the files that are derived from a layer's plan. */
export interface DerivedFilesInput {
  workspace: FileWorkspace;
  plan: LayerPlan;
  /** Whether files shared with the team must not be modified. */
  isFrozen: boolean;
  note(message: string): void;
}

export interface IgnoreBlockRequest extends IgnoreBlock {
  /** A tool's ignore file, which the user may edit and git does not ignore. */
  path: string;
  /** Whether the file should contain the block. */
  isNeeded: boolean;
  /** Whether to create the file if it is absent. */
  mayCreate: boolean;
  /** The block's effect, to complete "… has lines that". */
  purpose: string;
}

/** Adds, updates or removes the managed block in a user's file, and preserves all other bytes. */
export function planIgnoreBlock(
  { workspace, isFrozen, note }: DerivedFilesInput,
  request: IgnoreBlockRequest,
): Array<Operation & FileWrite> {
  const { path, patterns, isNeeded, mayCreate, purpose } = request;
  const stats = workspace.getLinkStats(path);
  if (stats ? !stats.isFile() : !(isNeeded && mayCreate)) return [];
  const bytes = workspace.readBytes(path) ?? Buffer.alloc(0);
  const { patterns: existingPatterns, userContent } = parseIgnoreFile(bytes, () => patterns);
  if (isJsonEqual(existingPatterns, isNeeded ? patterns : [])) return [];
  if (isFrozen && (userContent.length > 0 || workspace.listTrackedFiles([path]).length > 0)) {
    if (isNeeded)
      note(`${path} lacks lines that ${purpose}. Run skillyard install without --frozen.`);
    return [];
  }
  const content = isNeeded ? formatIgnoreFile(request, userContent) : userContent;
  return [
    {
      type: 'write',
      path,
      content: content.length > 0 ? content : undefined,
      expectedText: bytes.toString(),
      note: isNeeded ? `${path} has lines that ${purpose}. Commit it.` : undefined,
    },
  ];
}
