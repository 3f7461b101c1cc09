import { join, resolve } from 'node:path';
import { sortBy } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { computeDigest, createMemoryBlob, readBlob } from '../base/files/blob.ts';
import { replaceFile, resolveRealPath, tryStat } from '../base/files/disk.ts';
import { createFileBlob } from '../base/files/file-blob.ts';
import { listSelfAndAncestors } from '../base/files/paths.ts';
import { openSpool } from '../base/files/spool.ts';
import { readTarball } from '../base/files/tar.ts';
import type { FileTree } from '../base/files/tree.ts';
import { enforceLimit, limits } from '../base/limits.ts';
import { readTreeJson } from '../base/package-data.ts';
import { readExtension } from '../bundle/read.ts';
import type { PackReport, PackSummary } from '../model/api/authoring.ts';
import { toSkillFile } from '../model/api/skills.ts';
import { ROOT_PLUGIN } from '../model/component.ts';
import { createSelectionMatcher } from '../model/extension.ts';
import type { ExtensionEntry } from '../model/manifest-schema.ts';
import { isInstalledCopy } from './find-skills.ts';
import { lintTree, PACKAGE_FILE } from './lint.ts';
import { lintPacked, readPackageDirectory, selectPackedFiles } from './package-directory.ts';
import { readPlugins, summarizeComponents } from './plugins.ts';
import { describeFinding, type Finding } from './rules.ts';
import { isTemplate } from './template.ts';
import { writeTarball } from './write-tarball.ts';

const PACK_SCRIPTS = ['prepublishOnly', 'prepack', 'prepare'];

export interface PackedPackage {
  summary: PackSummary;
  tarball: Buffer;
  packageJson: Record<string, unknown>;
  readme: string | undefined;
  dependencies: Record<string, ExtensionEntry>;
  /** The SKILL.md path of each skill that is still the unmodified `init` template. */
  templatePaths: string[];
  /** The packed directory, or undefined if the input was a tarball. */
  root: string | undefined;
}

export function isTarballPath(path: string): boolean {
  return /\.(?:tgz|tar\.gz)$/i.test(path);
}

export function readTarballFile(path: string): Buffer {
  const stats = tryStat(path);
  if (!stats?.isFile()) throw createNoSuchPathError(path);
  enforceLimit(limits.download, stats.size, path);
  return readBlob(createFileBlob(path, stats.size));
}

/** Calls `read` with the files of an npm tarball, exactly as an installer extracts them. */
export function withTarballTree<T>(tarball: Buffer, read: (tree: FileTree) => T): T {
  using spool = openSpool();
  return read(readTarball(createMemoryBlob(tarball), { spool, hasTopLevelDirectory: true }));
}

export function createNoSuchPathError(path: string): SkillyardError {
  return new SkillyardError('no-such-path', `${path} does not exist.`, { hint: 'Check the path.' });
}

/**
 * Returns the directory at `path` or, if `path` is undefined, the nearest ancestor with a
 * package.json.
 */
function findPackageRoot({ cwd }: Context, path: string | undefined): string {
  const startDirectory = resolveRealPath(resolve(cwd, path ?? '.'));
  if (!tryStat(startDirectory)) throw createNoSuchPathError(startDirectory);
  for (const directory of listSelfAndAncestors(startDirectory)) {
    if (tryStat(join(directory, PACKAGE_FILE))) return directory;
    if (path !== undefined || tryStat(join(directory, '.git'))) break;
  }
  throw new SkillyardError('no-package', `${startDirectory} has no package.json.`, {
    hint: 'Run `skillyard init .` there to make it an extension.',
  });
}

/** Packs a directory, or reads a tarball, and lints the tarball. Throws `lint-failed` on an error. */
export async function packExtension(context: Context, path?: string): Promise<PackedPackage> {
  const isTarballInput = path !== undefined && isTarballPath(path);
  const directory = isTarballInput
    ? undefined
    : readPackageDirectory(findPackageRoot(context, path));
  if (directory && isInstalledCopy(directory.root)) {
    throw new SkillyardError(
      'no-package',
      `${directory.root} is a copy that Skillyard installed.`,
      {
        hint: 'Pack its source directory.',
      },
    );
  }
  const tarball = directory
    ? writeTarball(await selectPackedFiles(context, directory), 'package/')
    : readTarballFile(resolve(context.cwd, path ?? ''));
  enforceLimit(limits.download, tarball.length, 'The tarball');
  return withTarballTree(tarball, (tree) => {
    const diagnostics = directory ? lintPacked(directory, tree) : lintTree(tree);
    assertNoLintErrors(diagnostics);
    const packageJson = readTreeJson(tree, PACKAGE_FILE);
    const [name, version] = [String(packageJson.name), String(packageJson.version)];
    const scripts = Object.keys(packageJson.scripts ?? {});
    const readme = [...tree].find(([file]) => /^readme\.md$/i.test(file))?.[1];
    const { contents, parsedSkills } = readExtension(tree, { name, plugin: ROOT_PLUGIN });
    const summary: PackSummary = {
      name,
      version,
      filename: `${name.replace(/^@/, '').replace('/', '-')}-${version}.tgz`,
      size: tarball.length,
      integrity: computeDigest([tarball], 'sha512'),
      skills: contents.skills.filter(createSelectionMatcher()).map(({ name, description }) => ({
        name,
        description,
      })),
      parts: summarizeComponents(readPlugins(tree).plugins),
      files: sortBy(tree, ([file]) => file).map(toSkillFile),
      skippedScripts: directory ? PACK_SCRIPTS.filter((script) => scripts.includes(script)) : [],
      diagnostics,
    };
    return {
      summary,
      tarball,
      packageJson,
      readme: readme && readBlob(readme).toString(),
      dependencies: contents.dependencies,
      templatePaths: parsedSkills
        .filter(({ document }) => isTemplate(document?.body ?? ''))
        .map(({ path }) => path),
      root: directory?.root,
    };
  });
}

/** Packs a directory into a tarball in `out`, overwriting an existing tarball of that version. */
export async function packToFile(
  context: Context,
  directory?: string,
  { out = '.', dryRun }: { out?: string | undefined; dryRun?: boolean | undefined } = {},
): Promise<PackReport> {
  const { summary, tarball } = await packExtension(context, directory);
  const path = resolve(context.cwd, out, summary.filename);
  if (!dryRun) replaceFile(path, tarball, `${path}.${process.pid}.tmp`);
  return { ...summary, path };
}

function assertNoLintErrors(findings: readonly Finding[]): void {
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length === 0) return;
  throw new SkillyardError('lint-failed', 'The package has lint errors.', {
    details: errors.map(describeFinding),
    hint: 'Fix these errors and try again. `skillyard lint --fix` applies the automatic fixes.',
  });
}
