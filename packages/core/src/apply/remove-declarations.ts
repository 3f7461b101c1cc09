import { writeTreeFile } from '../base/files/directory.ts';
import { removeRecursive } from '../base/files/disk.ts';
import { hasAncestorIn, joinPath } from '../base/files/paths.ts';
import type { FileTree } from '../base/files/tree.ts';
import { removeDeclarations } from '../kinds/skill/declarations.ts';
import { readDeclaringFiles } from '../load/declarations.ts';
import type { DeclarationKind } from '../model/capabilities.ts';
import type { ExtensionSkill } from '../model/extension.ts';
import { DECLARING_FILE } from '../model/skill-name.ts';

/**
 * Claude Code loads a skill with this directory as a plugin, with all of its hooks and servers. A
 * source's reader omits only the lower-case name, and macOS and Windows are case-insensitive.
 */
const PLUGIN_DIRECTORY = /\/\.claude-plugin\//i;

/** Removes the declarations of `kinds` from `skills`, and from any skill nested in them. */
export function removeDeclarationsFromTree(
  tree: FileTree,
  skills: readonly ExtensionSkill[],
  kinds: readonly DeclarationKind[],
): void {
  const directories = new Set(skills.map(({ directory }) => directory));
  const isInSkill = (path: string) => hasAncestorIn(path, directories);
  for (const [path, file] of tree) {
    if (PLUGIN_DIRECTORY.test(path) && isInSkill(path)) tree.delete(path);
    const [, directory = '', innerPath] = DECLARING_FILE.exec(path) ?? [];
    if (!innerPath || !tree.has(path) || !isInSkill(path)) continue;
    // Agents do not read such a file outside a skill's root, for example under `templates/`.
    if (!directories.has(directory) && !tree.has(`${directory}/SKILL.md`)) continue;
    const editedFile = removeDeclarations(innerPath, file, kinds);
    if (editedFile) tree.set(path, editedFile);
    else tree.delete(path);
  }
}

/** Removes the declarations of `kinds` from the staged skill in `directory`. */
export function removeDeclarationsFromDirectory(
  directory: string,
  kinds: readonly DeclarationKind[],
): void {
  for (const [path, file] of kinds.length > 0 ? readDeclaringFiles(directory) : []) {
    const editedFile = removeDeclarations(path, file, kinds);
    if (editedFile === file) continue;
    removeRecursive(joinPath(directory, path));
    if (editedFile) writeTreeFile(joinPath(directory, path), editedFile);
  }
}
