import { readFileSync } from 'node:fs';
import { basename, extname } from 'node:path';
import {
  CLAUDE_PLUGIN_SUFFIX,
  getClaudePluginsDirectory,
  listRowReaders,
} from '../../agents/components/component-paths.ts';
import type { FileRow } from '../../agents/components/rows.ts';
import { listFileRows } from '../../agents/components/rows.ts';
import type { Context } from '../../base/context.ts';
import { readDirectoryTree } from '../../base/files/directory.ts';
import {
  listDirectoryNames,
  readLinkTarget,
  readText,
  resolveRealPath,
  tryLstat,
  tryStat,
} from '../../base/files/disk.ts';
import { computePathFingerprint } from '../../base/files/fingerprint.ts';
import { computeContentHash, listFileRecords } from '../../base/files/listing.ts';
import { joinPath } from '../../base/files/paths.ts';
import type { Stat } from '../../base/files/stat-cache.ts';
import { limits } from '../../base/limits.ts';
import { decodeText } from '../../kinds/skill/parse.ts';
import { KIND_HANDLERS } from '../../kinds/table.ts';
import {
  COMPONENT_MARKER_FILE,
  type ComponentMarker,
  parseComponentMarker,
} from '../../model/component-marker.ts';
import type { ComponentItem } from '../../model/item.ts';
import { formatLocalOrigin } from '../../model/item.ts';
import { isWriteAllowed } from '../../model/layer.ts';
import type { ComponentEntry } from '../../model/snapshot/components.ts';
import type { LayerContents } from '../../model/snapshot/layer.ts';
import { readDirectoryEntry, UNMANAGED_ENTRY } from '../directory-entries.ts';
import { resolveRowPaths } from './row-paths.ts';

const COMPONENT_LINK_PATTERN = /(?:^|[/\\])(?:\.skillyard|global)[/\\]current[/\\]\.parts[/\\]/;
const NAME_IN_HEADER = /^name\s*[:=]\s*["']?([\w-]+)["']?\s*$/m;

/**
 * Scans the agents' subagent and command directories in one layer, and the managed plugin
 * directories.
 */
export function scanComponentFiles(
  context: Context,
  { layer, scan }: Pick<LayerContents, 'layer' | 'scan'>,
  stat: Stat = tryStat,
) {
  const rows = listFileRows(scan.declaredRows);
  const entries = new Map<string, ComponentEntry>();
  const unmanagedItems: ComponentItem[] = [];
  const stagedByPath = new Map(
    scan.pendingPaths?.map((stagedPath) => [stagedPath.path, stagedPath.staged]),
  );
  /** Returns the current location of the pending content of `path`, or null if it will be removed. */
  const getSource = (path: string) =>
    stagedByPath.has(path) ? (stagedByPath.get(path) ?? null) : path;

  function scanRowDirectory(row: FileRow, directory: string, depth: number): void {
    for (const name of listSortedNames(directory, stat)) {
      const path = joinPath(directory, name);
      const source = getSource(path);
      const entry = source && readManagedLink(source);
      if (source === null || (!entry && scan.vendored?.has(path))) continue;
      const stats = entry ? undefined : stat(source);
      // In a commands directory, a subdirectory's name becomes a prefix of its commands' names.
      if (stats?.isDirectory() && KIND_HANDLERS[row.kind].discovery.nameKey && depth < 3)
        scanRowDirectory(row, path, depth + 1);
      const isComponent =
        stats?.isFile() &&
        extname(name).replace('yaml', 'yml') === extname(`x${row.suffix}`) &&
        stats.size <= limits.skillFile.max;
      const text = isComponent ? decodeText(readFileSync(source)) : '';
      const componentEntry =
        entry ||
        classifyByMarker(
          path,
          readLinkTarget(source) ? undefined : parseComponentMarker(name, text),
        );
      // A former row may share this directory, and each row recognizes only its own suffix.
      if (isComponent || !entries.has(path))
        entries.set(path, depth === 0 ? componentEntry : { type: 'other' });
      if (!isComponent || row.isFormer || componentEntry.type !== 'other') continue;
      const header = KIND_HANDLERS[row.kind].discovery.nameKey
        ? text.split(/\n---|\n\[|"""/, 1)[0]
        : '';
      unmanagedItems.push({
        kind: row.kind,
        name: NAME_IN_HEADER.exec(header ?? '')?.[1] ?? name.replace(/(?:\.agent)?\.\w+$/, ''),
        layer,
        provider: 'hand-written',
        origin: formatLocalOrigin(layer, path),
        order: rows.indexOf(row),
        hash: () => path,
        // Each agent has its own format, so files with the same name do not conflict.
        getVariantGroup: () => 'hand-written',
        file: path,
        readerAgentIds: listRowReaders(row, layer),
      });
    }
  }
  for (const row of rows)
    for (const directory of resolveRowPaths(row, layer, context))
      if (!row.isFormer || isWriteAllowed(layer, directory)) scanRowDirectory(row, directory, 0);

  const pluginsDirectory = resolveRealPath(getClaudePluginsDirectory(layer, context));
  for (const name of listSortedNames(pluginsDirectory, stat).filter((entryName) =>
    entryName.endsWith(CLAUDE_PLUGIN_SUFFIX),
  )) {
    const path = joinPath(pluginsDirectory, name);
    if (getSource(path) === null || (!readManagedLink(path) && scan.vendored?.has(path))) continue;
    entries.set(path, readManagedLink(path) ?? classifyByMarker(path, readDirectoryMarker(path)));
  }
  return { entries, unmanagedItems };
}

/** Whether `path` is a link or a copy of a skill, or an unedited component, that Skillyard placed. */
export function isGenerated(path: string): boolean {
  return readDirectoryEntry(path) !== UNMANAGED_ENTRY || isPlacedComponent(path);
}

/** Whether `path` is an unedited component that Skillyard placed. */
export function isPlacedComponent(path: string): boolean {
  if (tryLstat(path)?.isDirectory()) return readDirectoryMarker(path)?.isEdited === false;
  if (readLinkTarget(path)) return readManagedLink(path) !== undefined;
  return parseComponentMarker(basename(path), readText(path) ?? '')?.isEdited === false;
}

function listSortedNames(directory: string, stat: Stat): string[] {
  return stat(directory)?.isDirectory() ? listDirectoryNames(directory).sort() : [];
}

function readManagedLink(path: string): ComponentEntry | undefined {
  const target = readLinkTarget(path);
  return target && COMPONENT_LINK_PATTERN.test(target) ? { type: 'link', target } : undefined;
}

function classifyByMarker(path: string, marker: ComponentMarker | undefined): ComponentEntry {
  if (!marker || marker.isEdited) return { type: marker ? 'edited' : 'other' };
  return { type: 'copy', source: marker.source, fingerprint: computePathFingerprint(path) };
}

/** A directory's ownership marker is in `COMPONENT_MARKER_FILE`, which contains the hash of all other files. */
function readDirectoryMarker(directory: string): ComponentMarker | undefined {
  const text = tryLstat(directory)?.isDirectory()
    ? readText(joinPath(directory, COMPONENT_MARKER_FILE))
    : undefined;
  if (text === undefined) return undefined;
  const files = readDirectoryTree(directory);
  files.delete(COMPONENT_MARKER_FILE);
  const marker = parseComponentMarker(COMPONENT_MARKER_FILE, text);
  return (
    marker && { ...marker, isEdited: !text.includes(computeContentHash(listFileRecords(files))) }
  );
}
