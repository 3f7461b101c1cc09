import type { Blob } from './blob.ts';
import type { Spool } from './spool.ts';
import { readTarball } from './tar.ts';
import { type FileTree, getSubtree } from './tree.ts';

/**
 * Reads a zip or tar archive. The magic bytes determine the format, because a URL may have no
 * extension.
 */
export async function readArchive(archive: Blob, spool: Spool): Promise<FileTree> {
  const [firstChunk] = archive.chunks();
  const options = { spool, hasTopLevelDirectory: false };
  if (firstChunk?.toString('latin1', 0, 4) !== 'PK\x03\x04') return readTarball(archive, options);
  return (await import('./zip.ts')).readZip(archive, options);
}

/** Strips the single top-level directory that npm, a git host or a file manager adds. */
export function stripTopLevelDirectory(tree: FileTree): FileTree {
  const [topLevelName = '', ...otherNames] = new Set(
    [...tree.keys()].map((path) => path.split('/', 1)[0]),
  );
  const hasTopLevelDirectory =
    otherNames.length === 0 && !tree.has(topLevelName) && topLevelName !== 'skills';
  return hasTopLevelDirectory ? getSubtree(tree, topLevelName) : tree;
}
