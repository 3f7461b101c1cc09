import { hash } from 'node:crypto';
import { writeTarball } from '@skillyard/core/authoring';
import {
  createMemoryBlob,
  type FileTree,
  readBlob,
  selectRecordsInDirectory,
} from '@skillyard/core/base';
import { rewriteSkill, SKILL_FILE } from '@skillyard/core/kinds';
import type { ExtensionSkill } from '@skillyard/core/model';
import type { Extension } from '@skillyard/core/sources';

/**
 * The limit on an archive, which is built in memory and stored in addition to the package's
 * tarball.
 */
const MAX_ARCHIVE_BYTES = 16 * 1024 * 1024;

/**
 * Builds one skill's archive for the well-known index: a .tar.gz with a strict SKILL.md at its
 * root.
 */
export function archiveSkill({ contents, files }: Extension, skill: ExtensionSkill) {
  const fileRecords = selectRecordsInDirectory(contents.files, skill.directory);
  if (fileRecords.reduce((sum, [, , size]) => sum + size, 0) > MAX_ARCHIVE_BYTES) return undefined;
  const tree: FileTree = new Map();
  for (const [path] of fileRecords) {
    const file = files.get(`${skill.directory}/${path}`);
    if (file && path === skill.rewrittenFileName) {
      tree.set(SKILL_FILE, {
        ...file,
        ...createMemoryBlob(rewriteSkill(readBlob(file), skill.name)),
      });
    } else if (file) tree.set(path, file);
  }
  // Copies the result, because zlib's buffer keeps its entire working buffer alive.
  const bytes = Buffer.from(writeTarball(tree));
  return { bytes, digest: `sha256:${hash('sha256', bytes)}` };
}
