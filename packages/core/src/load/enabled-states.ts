import { join } from 'node:path';
import { decodeIfValid, defineRecord, isNulFreeString } from '../base/codec.ts';
import type { Context } from '../base/context.ts';
import { getErrorMessage, SkillyardError } from '../base/errors.ts';
import { readJsonRecord } from '../base/files/disk.ts';
import type { EnabledStates } from '../model/enabled-states.ts';
import { enabledStatesCodec } from '../model/formats/enabled-states.ts';
import { isGlobal, type Layer } from '../model/layer.ts';
import type { WithEnabledStates } from '../model/snapshot/layer.ts';
import {
  ENABLED_STATES_KEY,
  getStateStoreLocation,
  withEnabledStateStore,
} from './enabled-state-store.ts';

/** Servers that share a Redis have the project at different paths, so a Redis key contains no path. */
export function getEnabledStatesKey({ env }: Context, layer: Layer): string {
  if (isGlobal(layer)) return ENABLED_STATES_KEY;
  const project = env.SKILLYARD_REDIS_URL ? env.SKILLYARD_REDIS_KEY || 'project' : layer.root;
  return `${ENABLED_STATES_KEY}:${project}`;
}

/**
 * The home directory keys enabled states by project path. This copy in the project's store survives
 * a move.
 */
export interface EnabledStatesCopy {
  /** The project root when the copy was written. */
  root: string;
  enabledStates: EnabledStates;
}

export const enabledStatesCopyCodec = defineRecord<EnabledStatesCopy>({
  root: ['root', isNulFreeString],
  enabledStates: ['switches', enabledStatesCodec],
});

/** Undefined if the key contains no path, so that no copy is needed. */
export function getEnabledStatesCopyPath({ env }: Context, layer: Layer): string | undefined {
  return isGlobal(layer) || env.SKILLYARD_REDIS_URL
    ? undefined
    : join(layer.store, 'switches.json');
}

export function readEnabledStatesCopy(
  context: Context,
  layer: Layer,
): EnabledStatesCopy | undefined {
  const path = getEnabledStatesCopyPath(context, layer);
  return path ? decodeIfValid(enabledStatesCopyCodec, readJsonRecord(path)) : undefined;
}

async function readEnabledStates(context: Context, layer: Layer): Promise<EnabledStates> {
  const copy = readEnabledStatesCopy(context, layer);
  if (copy && copy.root !== layer.root) return copy.enabledStates;
  try {
    const key = getEnabledStatesKey(context, layer);
    const storedStates = await withEnabledStateStore(context, (store) => store.get(key));
    return storedStates ? enabledStatesCodec.decode(storedStates) : { enabled: [], disabled: [] };
  } catch (cause) {
    if (cause instanceof SkillyardError) throw cause;
    const message = `The enabled skills in ${getStateStoreLocation(context)} cannot be read: ${getErrorMessage(cause)}`;
    throw new SkillyardError('bad-state', message, {
      hint: `Make that store readable. Deleting its ${ENABLED_STATES_KEY} entry enables every skill again.`,
      cause,
    });
  }
}

/** Enabled states are read separately from the rest of a layer, because they may be in Redis. */
export async function withEnabledStates<T extends { layer: Layer }>(
  context: Context,
  loadedLayer: T,
): Promise<WithEnabledStates<T>> {
  return { ...loadedLayer, enabledStates: await readEnabledStates(context, loadedLayer.layer) };
}
