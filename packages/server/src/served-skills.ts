import type { Context } from '@skillyard/core/base';
import { closeEnabledStateStores } from '@skillyard/core/load';
import {
  createCatalogReader,
  createSubsetReader,
  readCatalogSnapshot,
  type SkillChanges,
  type Snapshot,
  watchSkills,
} from '@skillyard/core/runtime';

/** The skills that one server provides. */
export interface ServedSkills {
  context: Context;
  /** Whether the server provides only a subset of the skills, which makes it read-only. */
  isSubset: boolean;
  /** Reads the current state of the skills. Pass `'prompt'` if the response needs no token counts. */
  read(purpose?: 'prompt'): Promise<Snapshot>;
  watch(listener: (changes: SkillChanges) => void): () => void;
  /** Prints a warning for the server's operator. */
  warn(message: string): void;
  close(): Promise<void>;
}

export interface ServedSkillsOptions {
  global?: boolean | undefined;
  only?: readonly string[] | undefined;
  warn: ServedSkills['warn'];
}

/** Throws immediately if the manifest or the enabled-state store cannot be read. */
export async function openSkills(
  context: Context,
  { global, only, warn }: ServedSkillsOptions,
): Promise<ServedSkills> {
  const readFullCatalog = createCatalogReader(context, global);
  const readCatalog = only ? await createSubsetReader(readFullCatalog, only) : readFullCatalog;
  const readSnapshot: ServedSkills['read'] = async (purpose) =>
    readCatalogSnapshot(readCatalog(purpose));
  await readSnapshot();
  return {
    context,
    isSubset: only !== undefined,
    read: readSnapshot,
    watch: (listener) =>
      watchSkills(readCatalog, listener, { onError: ({ message }) => warn(message) }),
    warn,
    close: closeEnabledStateStores,
  };
}
