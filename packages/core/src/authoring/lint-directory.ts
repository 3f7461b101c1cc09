import { basename, join, posix } from 'node:path';
import { selectFirstPerKey } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { readDirectoryTree } from '../base/files/directory.ts';
import { resolveRealPath, tryLstat, tryStat } from '../base/files/disk.ts';
import {
  getParentPath,
  hasAncestorIn,
  isUnder,
  listAncestorPaths,
  toPortablePath,
} from '../base/files/paths.ts';
import type { FileTree } from '../base/files/tree.ts';
import { DECLARING_MANIFESTS } from '../bundle/formats/table.ts';
import type { AuthoredComponent } from '../model/api/authoring.ts';
import { findSkillFiles } from './find-skills.ts';
import { PACKAGE_FILE, toPackageFinding } from './lint.ts';
import { lintPlugins } from './lint-plugins.ts';
import { applyLintSettings, readLintSettings } from './lint-settings.ts';
import { lintSkills } from './lint-skills.ts';
import { normalizeFindings } from './normalize-findings.ts';
import {
  isExtension,
  lintPacked,
  type PackageDirectory,
  readPackageDirectory,
  selectPackedFiles,
} from './package-directory.ts';
import {
  listPluginReferencedPaths,
  type PluginDirectory,
  readPluginDirectory,
} from './plugin-directory.ts';
import { summarizeComponents } from './plugins.ts';
import { createFinding, type Finding } from './rules.ts';
import { findSecrets } from './secrets.ts';
import { findWorkspace } from './workspace.ts';

export interface DirectoryLintResult {
  skillCount: number;
  components: AuthoredComponent[];
  findings: Finding[];
  /** Whether the directory is or contains an extension, which may be a preset without items. */
  isPackage: boolean;
}

/**
 * Checks a directory. Each package in it is checked separately, so two packages may use the same
 * name.
 */
export async function lintDirectory(context: Context, root: string): Promise<DirectoryLintResult> {
  const paths = selectFirstPerKey(findSkillFiles(root), (path) =>
    resolveRealPath(join(root, getParentPath(path))),
  );
  const packageErrors: Finding[] = [];
  let extension: PackageDirectory | undefined;
  let packedFindings: Finding[] = [];
  try {
    const directory = tryStat(join(root, PACKAGE_FILE)) && readPackageDirectory(root);
    if (directory && isExtension(directory)) {
      packedFindings = lintPacked(directory, await selectPackedFiles(context, directory));
      extension = directory;
    }
  } catch (error) {
    packageErrors.push(toPackageFinding(error));
  }
  const members = findMemberPackages(root, paths, extension);

  // An extension's repository may also have project skills, for the agents that develop it.
  const packedSkills = new Set(extension?.skillFiles);
  const unpackagedPaths = paths.filter(
    (path) =>
      !hasAncestorIn(path, members) &&
      (!extension || (path.startsWith('.') && !packedSkills.has(path))),
  );
  const plugin = extension?.plugin ?? readPluginDirectory(root);
  const inPlaceFindings = lintInPlace(root, unpackagedPaths, extension ? undefined : plugin);
  const result: DirectoryLintResult = {
    skillCount: unpackagedPaths.length + (extension?.skillFiles.length ?? 0),
    components: summarizeComponents(plugin.plugins),
    findings: applyLintSettings(
      [...packageErrors, ...inPlaceFindings, ...packedFindings],
      readLintSettings(context, root),
      extension ? PACKAGE_FILE : '.',
    ),
    isPackage: extension !== undefined,
  };
  for (const member of members) {
    const { skillCount, components, findings, isPackage } = await lintDirectory(
      context,
      join(root, member),
    );
    result.skillCount += skillCount;
    result.isPackage ||= isPackage;
    result.components.push(
      ...components.map((component) => ({
        ...component,
        file: posix.join(member, component.file),
      })),
    );
    result.findings = result.findings.concat(
      findings.map((memberFinding) => ({
        ...memberFinding,
        path: posix.join(member, memberFinding.path),
      })),
    );
  }
  // A marketplace plugin that is also a package is read twice.

  return {
    ...result,
    components: selectFirstPerKey(result.components, (component) => JSON.stringify(component)),
    findings: selectFirstPerKey(result.findings, (finding) => JSON.stringify(finding)),
  };
}

/**
 * Finds the outermost packages under `root`: workspace members, and other packages that contain
 * skills.
 */
function findMemberPackages(
  root: string,
  paths: readonly string[],
  extension: PackageDirectory | undefined,
): Set<string> {
  const workspace = findWorkspace(root);
  const workspaceMembers = (workspace?.members ?? []).map((member) =>
    toPortablePath(root, join(workspace?.root ?? root, member)),
  );
  const skillAncestors = extension
    ? []
    : paths.flatMap((path) => [...listAncestorPaths(getParentPath(path))]);
  const packageDirectories = new Set(
    [...new Set([...workspaceMembers, ...skillAncestors])].filter(
      (directory) =>
        !/^$|(?:^|\/)\./.test(directory) &&
        tryStat(join(root, directory, PACKAGE_FILE)) &&
        !extension?.skillFiles.some((path) => isUnder(directory, path)),
    ),
  );
  return new Set(
    [...packageDirectories].filter((directory) => !hasAncestorIn(directory, packageDirectories)),
  );
}

/** Checks skills and plugins on disk, as agents read them, instead of as a packed extension. */
function lintInPlace(
  root: string,
  paths: readonly string[],
  plugin: PluginDirectory | undefined,
): Finding[] {
  const isOnDisk = (path: string) => tryStat(join(root, path)) !== undefined;
  const roots = new Set(plugin?.plugins.map((authoredPlugin) => authoredPlugin.root));
  const findPluginRoot = (path: string) =>
    [...listAncestorPaths(path)].find(
      (directory) =>
        roots.has(directory) ||
        DECLARING_MANIFESTS.some((manifestPath) => isOnDisk(join(directory, manifestPath))),
    );
  const combinedTree: FileTree = new Map();
  const findings: Finding[][] = [];
  for (const group of Map.groupBy(paths, findPluginRoot).values()) {
    const tree: FileTree = new Map();
    for (const path of group) {
      for (const [relativePath, file] of readDirectoryTree(join(root, getParentPath(path)))) {
        tree.set(posix.join(getParentPath(path), relativePath), file);
      }
      if (tryLstat(join(root, path))?.isSymbolicLink()) {
        findings.push([
          createFinding('linked-file', 'Codex ignores a SKILL.md that is a symlink.', path),
        ]);
      }
    }
    findings.push(
      lintSkills(tree, group, { rootName: basename(root), existsOutsideTree: isOnDisk }),
    );
    for (const [path, file] of tree) combinedTree.set(path, file);
  }
  if (plugin) {
    const { tree, plugins } = plugin;
    findings.push(plugin.findings, [...lintPlugins(tree, plugins, { isOnDisk, isPacked: false })]);
    const referencedPaths = new Set(
      plugins.flatMap((authoredPlugin) => [
        ...authoredPlugin.files,
        ...listPluginReferencedPaths(authoredPlugin),
      ]),
    );
    for (const [path, file] of tree) if (referencedPaths.has(path)) combinedTree.set(path, file);
  }
  const secrets = [...combinedTree].flatMap(([path, file]) => [...findSecrets(file, path)]);
  return normalizeFindings([...findings.flat(), ...secrets], combinedTree);
}
