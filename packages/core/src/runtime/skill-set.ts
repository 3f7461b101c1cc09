import { SkillyardError, toSkillyardError } from '../base/errors.ts';
import { listCatalogComponents } from '../commands/components/list.ts';
import type { SkillSet } from '../model/api/library.ts';
import { createSkillList } from '../model/api/skills.ts';
import type { ReadCatalog } from './catalog-reader.ts';
import { findEntry, loadEntry } from './load.ts';
import { buildPrompt } from './prompt/build.ts';
import { getSearchLimit, searchSkills } from './search.ts';
import { listSkillFiles, readSkillFile } from './skill-files.ts';
import { readCatalogSnapshot, type Snapshot } from './snapshot.ts';
import { createSubsetReader } from './subset.ts';
import { handleLoadSkillCall } from './tools/load-skill.ts';
import { handleReadSkillFileCall } from './tools/read-skill-file.ts';
import { handleSearchSkillsCall } from './tools/search-skills.ts';
import { watchSkills } from './watch.ts';

function withSkillyardErrors<T>(callback: () => Promise<T>): Promise<T> {
  return callback().catch((error) => Promise.reject(toSkillyardError(error)));
}

/** Returns a function that passes the current snapshot to `callback`. */
export function createSnapshotReader(readCatalog: ReadCatalog) {
  return <T>(
    callback: (readSnapshot: Snapshot) => T | Promise<T>,
    purpose?: 'prompt',
  ): Promise<T> =>
    withSkillyardErrors(async () => callback(await readCatalogSnapshot(readCatalog(purpose))));
}

/** `activeWatchers` holds the stop function of each running watcher. */
export function createSkillSet(
  readCatalog: ReadCatalog,
  activeWatchers: Set<() => void>,
): SkillSet {
  const withSnapshot = createSnapshotReader(readCatalog);
  // Returns the snapshot itself, so that an error thrown by the host's `approve` is not wrapped.
  const readSnapshot = () => withSnapshot((snapshot) => snapshot);
  return {
    list: () =>
      withSnapshot(({ catalog, enabledStates, entries, diagnostics }) =>
        createSkillList(
          entries.map(({ skill }) => skill),
          catalog.subset ? [] : structuredClone(listCatalogComponents(catalog, enabledStates)),
          diagnostics.map((diagnostic) => ({ ...diagnostic })),
        ),
      ),
    prompt: (options) => withSnapshot((snapshot) => buildPrompt(snapshot, options), 'prompt'),
    search: (query, options) =>
      withSnapshot(async (snapshot) =>
        (await searchSkills(snapshot, query)).slice(0, getSearchLimit(options)),
      ),
    load: (skill) => withSnapshot((snapshot) => loadEntry(findEntry(snapshot, skill))),
    files: (skill) =>
      withSnapshot((snapshot) => listSkillFiles(findEntry(snapshot, skill).item), 'prompt'),
    readFile: (skill, path) =>
      withSnapshot((snapshot) => readSkillFile(findEntry(snapshot, skill).item, path), 'prompt'),
    handleLoadSkill: async (input, approve) =>
      handleLoadSkillCall(await readSnapshot(), input, approve),
    handleSearchSkills: (input) =>
      withSnapshot((snapshot) => handleSearchSkillsCall(snapshot, input), 'prompt'),
    handleReadSkillFile: async (input, approve) =>
      handleReadSkillFileCall(await readSnapshot(), input, approve),
    watch(listener, options) {
      const stop = watchSkills(readCatalog, listener, options);
      activeWatchers.add(stop);
      return () => {
        activeWatchers.delete(stop);
        stop();
      };
    },
    only: (skills) =>
      withSkillyardErrors(async () => {
        const names = [skills].flat();
        if (names.every((name) => typeof name === 'string'))
          return createSkillSet(await createSubsetReader(readCatalog, names), activeWatchers);
        throw new SkillyardError('usage', 'only() takes the names of skills.', {
          hint: "Pass an array, such as ['review', 'deploy'].",
        });
      }),
  };
}
