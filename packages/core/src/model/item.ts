import { sep } from 'node:path';
import type { ComponentSummary } from './component.ts';
import { type ExtensionSkill, splitSkillName } from './extension.ts';
import type { ComponentKind, ItemKind } from './kind.ts';
import { isGlobal, type Layer } from './layer.ts';
import type { SkillSummary } from './skill-summary.ts';

/** The sources of an item, highest priority first. */
export const PROVIDERS = ['hand-written', 'extension', 'claude-plugin'] as const;

export type Provider = (typeof PROVIDERS)[number];

/** Something that agents load. Items of the same kind with the same name conflict. */
export interface Item {
  kind: ItemKind;
  name: string;
  layer: Layer;
  provider: Provider;
  /**
   * How a resolution refers to the item: its extension's name (see `getSkillIdentity`), or an unmanaged
   * item's directory.
   */
  origin: string;
  /** For an unmanaged item, the index of its agent directory in the search order. */
  order: number;
  /** Returns the content hash. Called only for items whose names conflict. */
  hash(): string;
  /** The original name, if a resolution or an alias renamed the item. */
  formerName?: string;
  /** For an aliased item, the name that it has while no project claims that name. */
  aliasOf?: string;
  /** Whether the file is `SKILL.md` in another letter case, which few agents load. */
  isMiscased?: boolean;
  /** Whether the item is in a host directory, whose order resolves every conflict. */
  isFromHostDirectory?: boolean;
  /**
   * Returns the same value for unmanaged items that are equal, or are per-agent variants of one
   * item.
   */
  getVariantGroup?(): string;
}

export interface SkillItem extends Item {
  summary: SkillSummary;
  directory: string;
  /** The path of the SKILL.md. */
  file: string;
  /** The directory from which the skill's files may be read: its own, or its extension's. */
  boundaryDirectory: string;
  /**
   * In a subset, the directories of its skills. No other skill's files may be read through this
   * skill.
   */
  peerDirectories?: readonly string[];
  extension?: { name: string; version: string; via: string[] };
  /** For an extension's skill, the installed record. */
  installed?: ExtensionSkill;
  /** For a scanned skill, the identity of its directory on disk. See `getDirectoryIdentity`. */
  identity?: string | undefined;
  /**
   * For a local skill, the real agent directories that contain it, and whether it is in a
   * subdirectory.
   */
  roots?: Array<{ root: string; isNested: boolean }>;
}

/**
 * Returns the name and origin of an extension's skill. Skills with the same name in one extension
 * differ by `/plugin`.
 */
export function getSkillIdentity(extension: string, skill: string): Pick<Item, 'name' | 'origin'> {
  const { name, plugin } = splitSkillName(skill);
  return { name, origin: plugin ? `${extension}/${plugin}` : extension };
}

/** Returns the extension of an origin created by `getSkillIdentity`. */
export function getOriginExtension(origin: string): string {
  const end = origin.indexOf('/', origin.startsWith('@') ? origin.indexOf('/') + 1 : 0);
  return end < 0 ? origin : origin.slice(0, end);
}

/** An unmanaged command file of Claude Code, in which any skill with the same name overrides it. */
export interface Command {
  name: string;
  layer: Layer;
  origin: string;
  file: string;
}

/**
 * Returns the command that takes precedence over `item` in Claude Code. Only a local project skill
 * overrides a personal command.
 */
export function findOverridingCommand(
  item: Item,
  commands: ReadonlyMap<string, Command> | undefined,
) {
  const command = commands?.get(item.name);
  const isOverriddenByItem =
    command && isGlobal(command.layer) && isUnmanaged(item) && isFromProject(item);
  return isOverriddenByItem ? undefined : command;
}

/** Whether two items are different per-agent variants of one item. */
export function isOtherVariant(a: Item, b: Item): boolean {
  return (
    a !== b &&
    !!a.getVariantGroup &&
    a.getVariantGroup() === b.getVariantGroup?.() &&
    a.hash() !== b.hash()
  );
}

/** Returns the name of an unmanaged file or directory of `layer` in resolutions and messages. */
export function formatLocalOrigin(layer: Layer, path: string): string {
  const basePrefix = layer.base + sep;
  if (!path.startsWith(basePrefix)) return path;
  return (isGlobal(layer) ? '~/' : '') + path.slice(basePrefix.length).replaceAll(sep, '/');
}

/** Returns an item's origin, qualified with its package in a monorepo. */
export function formatQualifiedOrigin({
  origin,
  layer,
  provider,
}: Pick<Item, 'origin' | 'layer' | 'provider'>): string {
  if (!layer.package) return origin;
  return provider === 'hand-written'
    ? `${layer.package}/${origin}`
    : `${origin} in ${layer.package}`;
}

type RankedItem = Pick<Item, 'provider' | 'layer'>;

/**
 * Unmanaged items take precedence over extensions in every layer. For equal providers, the
 * higher-priority layer wins.
 */
export function compareRank(a: RankedItem, b: RankedItem): number {
  return (
    PROVIDERS.indexOf(a.provider) - PROVIDERS.indexOf(b.provider) || a.layer.rank - b.layer.rank
  );
}

export function isFromProject({ layer }: Pick<Item, 'layer'>): boolean {
  return !isGlobal(layer);
}

export function isUnmanaged({ provider }: RankedItem): boolean {
  return provider === 'hand-written';
}

/** Whether the item is unmanaged and in the user's home directory. */
export function isPersonal(item: RankedItem): boolean {
  return isUnmanaged(item) && !isFromProject(item);
}

export function isFromGlobalExtension(item: RankedItem): boolean {
  return item.provider === 'extension' && !isFromProject(item);
}

/** Returns the name of a global extension's item while a project has an item with the same name. */
export function getDefaultAlias(name: string): string {
  return `${name}-global`;
}

/** A component as a candidate for its name. An unmanaged one is a file in an agent's directory. */
export interface ComponentItem extends Item {
  kind: ComponentKind;
  file: string;
  extension?: SkillItem['extension'];
  installed?: ComponentSummary;
  /** For an unmanaged component, the ids of the agents that read it. */
  readerAgentIds?: readonly string[];
}
