import { basename } from 'node:path';
import type { Context } from '../../base/context.ts';
import { computeBlobDigest, readBlob } from '../../base/files/blob.ts';
import { computeContentHash, listFileRecords } from '../../base/files/listing.ts';
import { isUnder, joinPath, toPortablePath } from '../../base/files/paths.ts';
import type { FileTree } from '../../base/files/tree.ts';
import { groupUsedFiles } from '../../install/used-files.ts';
import { findItemCapabilities } from '../../kinds/capabilities.ts';
import { findCapabilities, findInlineCommands } from '../../kinds/skill/find-capabilities.ts';
import { decodeText, parseSkill } from '../../kinds/skill/parse.ts';
import { sumTokens } from '../../kinds/skill/tokens.ts';
import { readFileTree } from '../../load/path-tree.ts';
import { openWorkspace } from '../../load/queries.ts';
import { readSkillFiles } from '../../load/skill-directory.ts';
import { type Capabilities, normalizeCapabilities } from '../../model/capabilities.ts';
import { PLUGIN_DIRECTORY } from '../../model/component.ts';
import { getRemovedKinds } from '../../model/consent.ts';
import type { Bundle, ExtensionSkill } from '../../model/extension.ts';
import {
  type ComponentItem,
  getOriginExtension,
  isUnmanaged,
  type SkillItem,
} from '../../model/item.ts';
import { formatItemId, type ItemKind } from '../../model/kind.ts';
import { SKILL_FILE } from '../../model/skill-name.ts';
import type { SkillSummary } from '../../model/skill-summary.ts';
import { isEditedCopy, type VendoredFiles } from '../../model/snapshot/vendored.ts';
import type { PinnedExtension } from '../../model/state.ts';
import type { VendoredPath } from '../../model/vendored.ts';
import { getBlockedReason } from '../../plan/components/consent.ts';
import { resolveComponents } from '../../plan/components/names.ts';
import { getSkillConsent } from '../../plan/desired/skill-consent.ts';
import { resolveLayers } from '../../plan/names/layers.ts';
import type { NameResolutions } from '../../plan/names/resolve.ts';
import type { DiffSide } from './side.ts';

/** An item that agents get on one side of a diff. */
export interface DiffEntry {
  name: string;
  /** `files`: an extension's files outside its skills. `vendoredPath`: a vendored copy that was edited. */
  kind: ItemKind | 'files' | 'copy';
  origin: string;
  hash: string;
  /** The hash of the shared files that a skill references, if its source could be read. */
  sharedHash?: string | undefined;
  capabilities?: Capabilities | undefined;
  tokens?: SkillSummary['tokens'] | undefined;
  /** The original files. Absent if the source could not be read. */
  files?: FileTree | undefined;
  /** The committed files, in a vendored project. */
  vendored?: FileTree | undefined;
}

/** A pinned extension, described from its files if they are available. */
export interface PinnedRelease {
  extension: PinnedExtension;
  bundle?: Bundle | undefined;
}

const hashFiles = (files: FileTree) => computeContentHash(listFileRecords(files));

/** Computes the hash and capabilities of unpinned `files`. `mainFile` is the file with frontmatter. */
function describeFiles(files: FileTree, mainFile = SKILL_FILE) {
  const file = files.get(mainFile);
  const skill = file && parseSkill(file, mainFile, 'unnamed').skill;
  // A command needs no frontmatter, and without it does not parse as a skill.
  const commands = file && !skill ? findInlineCommands(decodeText(readBlob(file))) : undefined;
  const capabilities = normalizeCapabilities(
    { commands },
    findItemCapabilities({ kind: 'skill', files: [...files], document: skill }),
  );
  return { files, hash: hashFiles(files), capabilities };
}

/** Lists each name's winner, and its unmanaged variants, which some agents read in place. */
function listLoadedItems<T extends SkillItem | ComponentItem>({ resolutions }: NameResolutions<T>) {
  return [...resolutions].flatMap(([id, { winner, candidates }]) => [
    { id, item: winner },
    ...candidates
      .filter((item) => item !== winner && isUnmanaged(item) && item.hash() !== winner.hash())
      .map((item) => ({ id: `${id} ${item.origin}`, item })),
  ]);
}

/**
 * Collects all items that agents get from the project, keyed by an id that is stable across both
 * sides.
 */
export function collectDiffEntries(
  context: Context,
  { snapshot }: DiffSide,
  releases: readonly PinnedRelease[],
) {
  const contents = { ...snapshot, extensions: releases.map(({ extension }) => extension) };
  const sources = new Map(
    releases.map(({ extension, bundle }) => [
      extension.name,
      bundle && {
        ...bundle,
        ...groupUsedFiles(bundle.files, bundle.contents.skills, extension),
      },
    ]),
  );
  const { vendored: vendoredFiles } = snapshot;
  const vendoredPathsByKey = new Map(
    [...(vendoredFiles?.paths ?? [])]
      .filter(([path, vendoredRecord]) => isIntact(vendoredFiles, path, vendoredRecord))
      .map(([path, { from, skill }]) => [`${from} ${skill}`, path]),
  );

  /**
   * Omits the hooks and servers that the manifest blocks, so that a change of consent appears in
   * the diff.
   */
  function getActiveCapabilities(name: string, skill: ExtensionSkill): Capabilities | undefined {
    const removedKinds = getRemovedKinds(getSkillConsent(snapshot, { name, skills: [skill] }));
    return normalizeCapabilities({
      ...skill.capabilities,
      ...Object.fromEntries(removedKinds.map((kind) => [kind, []])),
    });
  }

  function createSkillEntry({ name, origin, directory, summary, installed }: SkillItem): DiffEntry {
    const entry = { name, kind: 'skill' as const, origin, tokens: sumTokens([summary]) };
    if (!installed) return { ...entry, ...describeFiles(readSkillFiles(directory)) };
    const source = sources.get(getOriginExtension(origin));
    const vendoredPath = vendoredPathsByKey.get(`${getOriginExtension(origin)} ${installed.name}`);
    const vendored = vendoredPath ? readFileTree(vendoredPath) : undefined;
    const sharedFiles = source
      ?.listSharedFiles(installed)
      .flatMap((path) => source.files.get(path) ?? []);
    return {
      ...entry,
      hash: installed.hash,
      sharedHash: sharedFiles?.map(computeBlobDigest).sort().join(),
      capabilities:
        source || !vendored
          ? getActiveCapabilities(getOriginExtension(origin), installed)
          : describeFiles(vendored).capabilities,
      files: source?.filesByDirectory.get(installed.directory),
      vendored,
    };
  }

  function createComponentEntry({ name, kind, origin, file, installed }: ComponentItem): DiffEntry {
    if (!installed)
      return { name, kind, origin, ...describeFiles(readFileTree(file), basename(file)) };
    const declaringFile = sources.get(origin)?.files.get(`${PLUGIN_DIRECTORY}/${installed.file}`);
    const files = declaringFile && new Map([[installed.file, declaringFile]]);
    const { hash, capabilities, tokens } = installed;
    return { name, kind, origin, hash, capabilities, tokens, files };
  }

  function createFilesEntry({ extension }: PinnedRelease): DiffEntry | undefined {
    const { name, components = [], skills } = extension;
    const source = sources.get(name);
    if (!source) return undefined;
    // A plugin's directory also contains files that are already reported with a component or a
    // skill.
    const declaringPaths = new Set(components.map(({ file }) => `${PLUGIN_DIRECTORY}/${file}`));
    const skillFileDigests = new Set(
      (components.length > 0 ? skills : []).flatMap(({ directory }) =>
        [...(source.filesByDirectory.get(directory)?.values() ?? [])].map(computeBlobDigest),
      ),
    );
    const files = new Map(
      [...source.externalFiles].filter(
        ([path, file]) =>
          !isUnder(PLUGIN_DIRECTORY, path) ||
          !(declaringPaths.has(path) || skillFileDigests.has(computeBlobDigest(file))),
      ),
    );
    const capabilities = findCapabilities([...files]);
    return files.size > 0
      ? { name, kind: 'files', origin: name, hash: hashFiles(files), capabilities, files }
      : undefined;
  }

  const entries = new Map<string, DiffEntry>();
  for (const { id, item } of listLoadedItems(resolveLayers([contents])))
    entries.set(id, createSkillEntry(item));
  for (const { item } of listLoadedItems(resolveComponents(openWorkspace(context), [contents]))) {
    if (item.installed && !getBlockedReason(snapshot.manifest, item.origin, item.kind))
      entries.set(formatItemId(item), createComponentEntry(item));
  }
  // Each agent has a separate file for an unmanaged component.
  for (const item of openWorkspace(context).scanComponents(snapshot).unmanagedItems)
    entries.set(`${formatItemId(item)} ${item.origin}`, createComponentEntry(item));
  for (const release of releases) {
    const entry = createFilesEntry(release);
    if (entry) entries.set(`~files ${entry.name}`, entry);
  }
  return entries;
}

/** Creates the entry for the vendored `path`, which is relative to the project root. */
export function createCopyEntry({ snapshot }: DiffSide, path: string): DiffEntry | undefined {
  const absolutePath = joinPath(snapshot.layer.root, path);
  const files = readFileTree(absolutePath);
  const mainFile = files.has(SKILL_FILE) ? SKILL_FILE : basename(absolutePath);
  return files.size > 0
    ? { name: path, kind: 'copy', origin: path, ...describeFiles(files, mainFile) }
    : undefined;
}

/** Lists the vendored paths whose content differs from the lockfile. */
export function listEditedCopies({ snapshot: { layer, vendored } }: DiffSide): string[] {
  return [...(vendored?.paths ?? [])].flatMap(([path, vendoredRecord]) =>
    isIntact(vendored, path, vendoredRecord) ? [] : toPortablePath(layer.root, path),
  );
}

function isIntact(vendored: VendoredFiles | undefined, path: string, vendoredRecord: VendoredPath) {
  const content = vendored?.getContent(path);
  return content !== undefined && !isEditedCopy(vendoredRecord, content);
}
