import { dirname, join } from 'node:path';
import ignore from 'ignore';
import { parseTree } from 'jsonc-parser';
import picomatch from 'picomatch';
import { ignoreErrors } from '../../base/errors.ts';
import { appendPatterns } from '../../model/ignore-file.ts';
import { type Layer, LOCAL_FILES } from '../../model/layer.ts';
import type { Operation } from '../../model/plan.ts';
import type { FileWorkspace } from '../../model/snapshot/files.ts';
import { editJson } from '../../model/syntax/json-edit.ts';

const LOCAL_PATTERN = 'skillyard.local.*';

/**
 * Excludes the `--local` files from `npm pack`, which does not read git's `info/exclude`. Edits the
 * one file that npm reads, and only if a publishable package would include them. A new `.npmignore`
 * would disable the user's `.gitignore`.
 */
export function planNpmExclusion(workspace: FileWorkspace, { root }: Layer): Operation[] {
  const stopDirectory = workspace.findGitRoot(root) ?? root;
  let packageRoot = root;
  while (packageRoot !== stopDirectory && !workspace.isNpmPackage(packageRoot))
    packageRoot = dirname(packageRoot);
  const manifestPath = join(packageRoot, 'package.json');
  const manifestText = `${workspace.readBytes(manifestPath)}`;
  const manifest: Record<string, unknown> | undefined = ignoreErrors(() =>
    JSON.parse(manifestText),
  );
  if (!manifest?.name || !manifest.version || manifest.private) return [];
  const files = packageRoot === root && Array.isArray(manifest.files) && manifest.files;
  const ignoreName = workspace.getLinkStats(join(root, '.npmignore')) ? '.npmignore' : '.gitignore';
  const path = files ? manifestPath : join(root, ignoreName);
  const bytes = workspace.readBytes(path) ?? Buffer.alloc(0);
  const content = files ? editFilesField(bytes.toString(), files) : editIgnoreFile(bytes);
  const note = `Excluded ${LOCAL_PATTERN} in ${path}, so that npm does not pack it. Commit the change.`;
  return content ? [{ type: 'write', path, content, expectedText: bytes.toString(), note }] : [];
}

/** With `files`, npm reads no ignore file in the package's root. */
function editFilesField(text: string, files: readonly unknown[]) {
  const entries = files.filter((entry) => typeof entry === 'string');
  const isMatch = (entry: string, name: string) =>
    picomatch.isMatch(name, entry.replace(/^!?(?:\.?\/)?/, '').replace(/^\.?$/, '*'));
  const isPacked = (name: string) =>
    entries.findLast((entry) => isMatch(entry, name))?.startsWith('!') === false;
  const tree = LOCAL_FILES.some(isPacked) && parseTree(text);
  return tree && editJson(text, tree, ['files'], [...files, `!${LOCAL_PATTERN}`]);
}

function editIgnoreFile(bytes: Buffer) {
  const rules = ignore().add(bytes.toString());
  return (
    !LOCAL_FILES.every((name) => rules.ignores(name)) && appendPatterns(bytes, [LOCAL_PATTERN])
  );
}
