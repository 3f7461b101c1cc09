import { readlinkSync } from 'node:fs';
import { sortBy } from '../base/collections.ts';
import { createErrorDiagnostic, createWarning } from '../base/diagnostic.ts';
import { getErrorMessage } from '../base/errors.ts';
import { getDirectoryIdentity } from '../base/files/directory.ts';
import { ignoreNotFound, resolveRealPath, tryStat } from '../base/files/disk.ts';
import { isIgnoredFileName } from '../base/files/ignored-names.ts';
import { isInside, joinPath } from '../base/files/paths.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import { readCached } from '../base/files/stat-cache.ts';
import type { StoredStatCache } from '../base/files/stored-stat-cache.ts';
import { formatLimitMessage, limits } from '../base/limits.ts';
import type { SkillItem } from '../model/item.ts';
import { formatLocalOrigin } from '../model/item.ts';
import { isGlobal, type Layer } from '../model/layer.ts';
import type { DirectoryEntry } from '../model/placement.ts';
import { SKILL_FILE } from '../model/skill-name.ts';
import type { Scan } from '../model/snapshot/layer.ts';
import type { StagedPath } from '../model/staged-path.ts';
import { classifyLinkEntry, readCopyEntry, UNMANAGED_ENTRY } from './directory-entries.ts';
import {
  createSkillHasher,
  type DirectoryScan,
  readScannedSkill,
  scanDirectory,
} from './directory-scan.ts';
import type { CachedLinks } from './link-cache.ts';
import { readDirectoryEntries } from './read-entries.ts';
import { linksToPrivateFile } from './skill-directory.ts';
import {
  type DirectoryEntryInfo,
  listEntriesAfterStaging,
  resolveStagedSource,
} from './staged-paths.ts';

/** A symlink to a large tree, such as the home directory, must not make every command traverse it. */
const MAX_CATEGORIES = 10_000;

export interface ScanOptions {
  layer: Layer;
  /** The Claude Code plugin that contains the roots, if any. */
  plugin?: string;
  /** Skillyard's stores. A symlink into one is an installed skill, not a local one. */
  stores: readonly string[];
  stat?: Stat | undefined;
  /** See `Ownership.entryOverrides`. */
  entryOverrides?: ReadonlyMap<string, DirectoryEntry> | undefined;
  /** See `Scan.vendored`. */
  vendored?: Scan['vendored'];
  cachedLinks?: StoredStatCache<CachedLinks>;
  /** Scan as if these staged paths were already applied. */
  pendingPaths?: readonly StagedPath[] | undefined;
}

/** Finds the local skills in `roots`, and the managed entries beside them. */
export function scanRoots(roots: readonly string[], options: ScanOptions): Scan {
  const { layer, plugin, stores, stat = tryStat, pendingPaths } = options;
  // A project's symlinks come from a clone, so they must not expose private files as skills.
  const projectRoot = isGlobal(layer) ? undefined : layer.root;
  const scan: Scan = { skills: [], diagnostics: [], entries: new Map(), pendingPaths };
  const skillsByIdentity = new Map<string, SkillItem | undefined>();
  let categoryCount = 0;

  function listEntries(directory: string): DirectoryEntryInfo[] {
    return readCached(stat, joinPath(directory, ''), (trackedStat) => {
      const entries = trackedStat(directory) ? readDirectoryEntries(directory) : [];
      return pendingPaths ? listEntriesAfterStaging(pendingPaths, directory, entries) : entries;
    });
  }

  function visitEntry(
    item: DirectoryEntryInfo,
    path: string,
    root: string,
    order: number,
    depth: number,
  ): DirectoryEntry {
    if (item.isFile() || item.name.startsWith('.') || isIgnoredFileName(item.name))
      return UNMANAGED_ENTRY;
    if (depth === 0 && !item.isSymbolicLink() && options.vendored?.has(joinPath(root, item.name)))
      return { type: 'vendored', skill: item.name };
    if (item.isSymbolicLink()) {
      const entry = classifyLinkEntry(item.name, readlinkSync(path));
      if (entry !== UNMANAGED_ENTRY) return entry;
      const realPath = resolveRealPath(path);
      if (stores.some((store) => isInside(store, realPath))) return UNMANAGED_ENTRY;
    }
    const source = pendingPaths ? resolveStagedSource(pendingPaths, path) : path;
    const directoryScan = scanDirectory(source, stat);
    const { exists, identity, hasMarker, fileName, isFileLinked } = directoryScan;
    if (!exists)
      scan.diagnostics.push(createWarning('broken-link', 'This link is dangling.', path));
    if (!identity) return UNMANAGED_ENTRY;
    const realPath = options.entryOverrides?.size || hasMarker ? resolveRealPath(path) : path;
    const managedEntry =
      options.entryOverrides?.get(realPath) ??
      (hasMarker ? readCopyEntry(realPath) : UNMANAGED_ENTRY);
    if (managedEntry !== UNMANAGED_ENTRY)
      return item.isSymbolicLink() ? UNMANAGED_ENTRY : managedEntry;

    if (
      fileName &&
      isFileLinked &&
      projectRoot &&
      linksToPrivateFile(source, fileName, projectRoot, stat)
    ) {
      const message =
        'This link points outside the project to a file that does not name this skill, so it is not read.';
      scan.diagnostics.push(
        createErrorDiagnostic('outside-skill', message, joinPath(path, fileName), 1),
      );
      return UNMANAGED_ENTRY;
    }
    if (!skillsByIdentity.has(identity)) {
      skillsByIdentity.set(
        identity,
        fileName ? readSkill(path, item.name, source, directoryScan, order) : undefined,
      );
      if (!fileName) enterCategory(path, root, order, depth + 1);
    }
    skillsByIdentity.get(identity)?.roots?.push({ root, isNested: depth > 0 });
    return UNMANAGED_ENTRY;
  }

  function readSkill(
    directory: string,
    name: string,
    source: string,
    directoryScan: DirectoryScan,
    order: number,
  ) {
    const { fileName = SKILL_FILE, identity } = directoryScan;
    const { summary, diagnostics } = readScannedSkill(source, directoryScan, name);
    const file = joinPath(directory, fileName);
    for (const diagnostic of diagnostics) scan.diagnostics.push({ ...diagnostic, path: file });
    if (!summary) return undefined;
    const skill: SkillItem = {
      kind: 'skill',
      name: summary.name,
      layer,
      provider: plugin === undefined ? 'hand-written' : 'claude-plugin',
      origin: plugin ?? formatLocalOrigin(layer, directory),
      order,
      hash: createSkillHasher(source, directoryScan),
      summary,
      directory,
      file,
      boundaryDirectory: directory,
      identity,
      roots: [],
      isMiscased: fileName !== SKILL_FILE,
    };
    scan.skills.push(skill);
    return skill;
  }

  function enterCategory(directory: string, root: string, order: number, depth: number): void {
    if (depth >= limits.depth.max) {
      scan.diagnostics.push(
        createErrorDiagnostic(
          'limit-exceeded',
          formatLimitMessage(limits.depth, 'This directory'),
          directory,
        ),
      );
    } else if (++categoryCount === MAX_CATEGORIES) {
      const message = `The search stopped here, after ${MAX_CATEGORIES} directories without a SKILL.md.`;
      scan.diagnostics.push(createErrorDiagnostic('limit-exceeded', message, directory));
    } else if (categoryCount < MAX_CATEGORIES) visitDirectory(directory, root, order, depth);
  }

  function visitDirectory(
    directory: string,
    root: string,
    order: number,
    depth: number,
    links?: CachedLinks,
  ): Map<string, DirectoryEntry> {
    const entries = new Map<string, DirectoryEntry>();
    const uncachedNames = new Set(links?.otherLinkNames);
    const unclassifiedEntries: DirectoryEntryInfo[] = [];
    for (const item of readOrReport(directory, () => listEntries(directory)) ?? []) {
      const { name } = item;
      if (!links || !item.isSymbolicLink() || uncachedNames.has(name))
        unclassifiedEntries.push(item);
      else entries.set(name, { type: 'link', skill: name, target: links.prefix + name });
    }
    for (const item of sortBy(unclassifiedEntries, ({ name }) => name)) {
      const path = joinPath(directory, item.name);
      entries.set(
        item.name,
        readOrReport(path, () => visitEntry(item, path, root, order, depth)) ?? UNMANAGED_ENTRY,
      );
    }
    return entries;
  }

  function readOrReport<T>(path: string, read: () => T): T | undefined {
    try {
      return ignoreNotFound(read);
    } catch (error) {
      scan.diagnostics.push(
        createErrorDiagnostic(
          'unreadable-skill',
          `This path cannot be read: ${getErrorMessage(error)}`,
          path,
        ),
      );
      return undefined;
    }
  }

  for (const [order, root] of roots.entries()) {
    const stats = readOrReport(root, () => stat(root));
    if (!stats?.isDirectory() && !pendingPaths) continue;
    const realPath = resolveRealPath(root);
    if (stats) skillsByIdentity.set(getDirectoryIdentity(root, stats), undefined);
    if (scan.entries.has(realPath)) continue;
    scan.entries.set(
      realPath,
      visitDirectory(root, realPath, order, 0, options.cachedLinks?.get(realPath)),
    );
  }
  return scan;
}
