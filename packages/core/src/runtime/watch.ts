import { memoizeByObject } from '../base/collections.ts';
import { toSkillyardError } from '../base/errors.ts';
import { computeShortHash } from '../base/files/blob.ts';
import { readText } from '../base/files/disk.ts';
import { joinPath } from '../base/files/paths.ts';
import { createFingerprint } from '../base/files/stat-cache.ts';
import type { Catalog } from '../install/catalog.ts';
import { ignorePermissionDenied } from '../load/read-entries.ts';
import type { SkillChanges, WatchOptions } from '../model/api/library.ts';
import type { SkillItem } from '../model/item.ts';
import { listWinners } from '../plan/names/resolve.ts';
import { readCatalogSnapshot, type Snapshot } from './snapshot.ts';

const MIN_POLL_INTERVAL_MS = 250;
const MAX_POLL_INTERVAL_MS = 2000;
/** The poll interval as a multiple of the check's duration, to limit CPU usage for a large project. */
const POLL_INTERVAL_MULTIPLIER = 50;

/** Keyed by summary, which is reused across catalogs while its file is unchanged. */
const contentHashes = new WeakMap<SkillItem['summary'], string>();

/** Uses the catalog's `stat`, so that an edit of one of these files invalidates the catalog. */
function fingerprintSkillFiles({ file, directory, summary }: SkillItem, { stat }: Catalog): string {
  const resources = [...summary.scripts, ...summary.references];
  const resourceFingerprints = resources.map((resource) => {
    const path = joinPath(directory, resource);
    return createFingerprint(
      path,
      ignorePermissionDenied(() => stat(path, 'resource')),
    );
  });
  const contentHash = contentHashes.getOrInsertComputed(summary, () =>
    computeShortHash(readText(file) ?? ''),
  );
  return `${contentHash} ${resourceFingerprints}`;
}

const getFileFingerprints = memoizeByObject((catalog: Catalog) =>
  listWinners(catalog).map((winner) => fingerprintSkillFiles(winner, catalog)),
);

const getSkillSignatures = memoizeByObject(({ catalog, entries }: Snapshot) => {
  const fileFingerprints = getFileFingerprints(catalog);
  return new Map(
    entries.map(({ skill }, index) => [
      skill.name,
      JSON.stringify(skill) + fileFingerprints[index],
    ]),
  );
});

function diffSignatures(before: Map<string, string>, after: Map<string, string>): SkillChanges {
  const names = [...after.keys()];
  return {
    added: names.filter((name) => !before.has(name)),
    removed: [...before.keys()].filter((name) => !after.has(name)),
    changed: names.filter((name) => before.has(name) && before.get(name) !== after.get(name)),
  };
}

/** Calls `listener` after each subsequent change. Returns a function that stops watching. */
export function watchSkills(
  readCatalog: () => Catalog,
  listener: (changes: SkillChanges) => void,
  { onError }: WatchOptions = {},
): () => void {
  let lastSignatures: Map<string, string> | undefined;
  let lastErrorMessage: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  async function readSignatures() {
    try {
      const catalog = readCatalog();
      // Before the first await, or an edit right after the call would count as the initial state.
      getFileFingerprints(catalog);
      const signatures = getSkillSignatures(await readCatalogSnapshot(catalog));
      lastErrorMessage = undefined;
      return signatures;
    } catch (thrown) {
      const error = toSkillyardError(thrown);
      if (error.message !== lastErrorMessage && !isStopped) onError?.(error);
      lastErrorMessage = error.message;
      return lastSignatures ?? new Map<string, string>();
    }
  }

  async function pollForChanges(): Promise<void> {
    const startTime = performance.now();
    const [before, after] = [lastSignatures, await readSignatures()];
    if (isStopped) return;
    lastSignatures = after;
    const intervalMs = Math.min(
      (performance.now() - startTime) * POLL_INTERVAL_MULTIPLIER,
      MAX_POLL_INTERVAL_MS,
    );
    timer = setTimeout(pollForChanges, Math.max(intervalMs, MIN_POLL_INTERVAL_MS));
    if (!before || before === after) return;
    const changes = diffSignatures(before, after);
    if (Object.values(changes).some((names) => names.length > 0)) listener(changes);
  }

  void pollForChanges();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
