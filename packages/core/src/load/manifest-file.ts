import { accessSync, constants } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
// biome-ignore lint/style/noRestrictedImports: this is the file that guards it
import * as cosmiconfig from 'cosmiconfig/dist/ExplorerSync.js';
import { isRecord } from '../base/collections.ts';
import { SkillyardError } from '../base/errors.ts';
import { readText, tryStat } from '../base/files/disk.ts';
import { enforceLimit, limits } from '../base/limits.ts';
import { type ManifestFile, PACKAGE_KEY, parseManifest } from '../model/manifest.ts';
import type { Manifest } from '../model/manifest-schema.ts';

export const DEFAULT_MANIFEST_FILE = 'skillyard.json';
export const PACKAGE_FILE = 'package.json';
export const MANIFEST_FILES = [
  DEFAULT_MANIFEST_FILE,
  'skillyard.yaml',
  'skillyard.yml',
  PACKAGE_FILE,
];
const HAS_PACKAGE_KEY = new RegExp(`"${PACKAGE_KEY}"\\s*:\\s*\\{`);

interface LoadedManifest {
  text: string;
  /** Set for the package.json of an extension, which may have another manifest beside it. */
  declaresSkills?: boolean;
}

/**
 * The loader for every format. It returns the text unparsed, so that cosmiconfig never follows an
 * `$import`, and so that a manifest with conflict markers can still be found and merged. It reads
 * the file itself, because cosmiconfig also decodes UTF-16, which Skillyard's edits cannot write
 * back.
 */
function loadText(path: string): LoadedManifest | { [PACKAGE_KEY]: LoadedManifest | undefined } {
  const text = readText(path) ?? '';
  return basename(path) === PACKAGE_FILE ? { [PACKAGE_KEY]: loadPackageJson(text) } : { text };
}

/** A package.json is a manifest unless its `skillyard` key has only `skills` and `lint`. */
function loadPackageJson(text: string): LoadedManifest | undefined {
  if (!HAS_PACKAGE_KEY.test(text)) return undefined;
  let settings: unknown;
  try {
    settings = JSON.parse(text.trimStart())[PACKAGE_KEY];
  } catch {
    // Count it as a manifest: parsing it later reports the syntax error or merges the conflict.
    return { text };
  }
  if (!isRecord(settings)) return undefined;
  const keys = Object.keys(settings);
  if (keys.length > 0 && keys.every((key) => key === 'skills' || key === 'lint')) return undefined;
  return { text, declaresSkills: 'skills' in settings };
}

type SearchResult = { filepath: string; config: LoadedManifest | undefined } | null;
type SearchDirectory = { path: string; isGlobalConfig?: boolean };

/** The members in use of a class that cosmiconfig ships without types. */
interface Explorer {
  search(from: string): SearchResult;
  load(path: string): SearchResult;
  getSearchPlacesForDir(directory: SearchDirectory): Iterable<string>;
  getGlobalConfigDir(): string;
  toCosmiconfigResult(path: string, config: unknown): SearchResult;
}
const { ExplorerSync } = cosmiconfig as unknown as {
  ExplorerSync: new (options: object) => Explorer;
};

export interface ManifestSearchOptions {
  /** The last directory to search. The default is the file system root. */
  stopDir?: string | undefined;
  /** Selects directories to traverse without searching them. */
  skip?: (directory: string) => boolean;
}

/**
 * Calling `cosmiconfig()` executes `.config/config.js` from the working directory, regardless of
 * the options. So the explorer is constructed directly, with loaders that only read.
 */
class ManifestExplorer extends ExplorerSync {
  readonly #skip: ManifestSearchOptions['skip'];

  constructor({ stopDir, skip }: ManifestSearchOptions = {}) {
    super({
      moduleName: PACKAGE_KEY,
      searchPlaces: MANIFEST_FILES,
      loaders: { '.json': loadText, '.yaml': loadText, '.yml': loadText },
      searchStrategy: 'global',
      stopDir,
      transform: (result: SearchResult) => result,
      ignoreEmptySearchPlaces: false,
      cache: false,
    });
    this.#skip = skip;
  }

  /**
   * cosmiconfig reads each path to its end without a check, even a pipe or a symlink to an endless
   * device.
   */
  override *getSearchPlacesForDir(directory: SearchDirectory): Generator<string> {
    // After `stopDir`, cosmiconfig would search the user's config directory, including for scripts.
    if (directory.isGlobalConfig || this.#skip?.(directory.path)) return;
    for (const path of super.getSearchPlacesForDir(directory)) {
      const stats = tryStat(path);
      if (!stats) continue;
      if (stats.isFile()) {
        enforceLimit(limits.dataFile, stats.size, path);
        yield path;
        // The search has skipped this file. Throw if it is unreadable, because continuing would
        // select an outer project.
        accessSync(path, constants.R_OK);
      } else if (basename(path) !== PACKAGE_FILE) {
        throw new SkillyardError('bad-manifest', `${path} is not a regular file.`, {
          hint: 'Remove it, or replace it with a manifest.',
        });
      }
    }
  }

  /** The global config directory is never searched, so the bundle omits the code that locates it. */
  override getGlobalConfigDir(): string {
    return '';
  }

  /** An empty skillyard.json marks a project. An empty package.json does not. */
  override toCosmiconfigResult(path: string, config: unknown): SearchResult {
    if (config === undefined && basename(path) === PACKAGE_FILE) return null;
    return super.toCosmiconfigResult(path, config);
  }
}

/** Returns the nearest directory with a manifest, searching upward from `start`. */
export function findManifestDirectory(
  start: string,
  options: ManifestSearchOptions = {},
): string | undefined {
  const stopDir = options.stopDir ?? parse(start).root;
  const result = new ManifestExplorer({ ...options, stopDir }).search(start);
  return result ? dirname(result.filepath) : undefined;
}

/** Whether `directory` itself has a manifest. */
export function hasManifest(directory: string): boolean {
  return (
    tryStat(join(directory, DEFAULT_MANIFEST_FILE)) !== undefined ||
    findManifestDirectory(directory, { stopDir: directory }) !== undefined
  );
}

/** Lists every possible manifest path in `directory`. */
export function listManifestPaths(directory: string): string[] {
  return MANIFEST_FILES.map((name) => join(directory, name));
}

/** Reads the manifest in `directory` itself. If there is none, returns the path for a new one. */
export function readManifestFile(directory: string): ManifestFile {
  const explorer = new ManifestExplorer();
  // A search would stop at the first manifest, and silently ignore a second one.
  const [firstManifest, secondManifest] = [
    ...explorer.getSearchPlacesForDir({ path: directory }),
  ].flatMap((path) => explorer.load(path) ?? []);
  if (!firstManifest) return { path: join(directory, DEFAULT_MANIFEST_FILE), text: undefined };
  if (secondManifest && !secondManifest.config?.declaresSkills) {
    throw new SkillyardError('two-manifests', 'There are two manifests in one directory.', {
      details: [firstManifest.filepath, secondManifest.filepath],
      hint: 'Move what you need into one of them, and remove the other.',
    });
  }
  return { path: firstManifest.filepath, text: firstManifest.config?.text ?? '' };
}

export function readManifest(directory: string): Manifest {
  return parseManifest(readManifestFile(directory));
}
