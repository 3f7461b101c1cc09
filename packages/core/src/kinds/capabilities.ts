import { createTextFile } from '../base/files/tree.ts';
import { type Capabilities, normalizeCapabilities } from '../model/capabilities.ts';
import type { ItemContent, Scanners } from './handler.ts';
import { findDeclarations } from './skill/declarations.ts';
import { findDownloads } from './skill/downloads.ts';
import { findCapabilities, findInlineCommands } from './skill/find-capabilities.ts';
import { KIND_HANDLERS } from './table.ts';

const SCANNERS: Scanners = {
  findDownloads: (path, text) => findDownloads(path, createTextFile(text)),
  findInlineCommands,
  scanSkill: (files, document) =>
    normalizeCapabilities(findCapabilities(files, document), findDeclarations(files)) ?? {},
};

/** Returns what a skill or a component runs or permits. Every view and the lockfile use this result. */
export function findItemCapabilities(item: ItemContent): Capabilities | undefined {
  return normalizeCapabilities(KIND_HANDLERS[item.kind].findCapabilities(item, SCANNERS));
}
