import { encodeJson } from '../base/codec.ts';
import { isJsonEqual } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { replaceFile } from '../base/files/disk.ts';
import { withEnabledStateStore } from '../load/enabled-state-store.ts';
import {
  type EnabledStatesCopy,
  enabledStatesCopyCodec,
  getEnabledStatesCopyPath,
  getEnabledStatesKey,
  readEnabledStatesCopy,
} from '../load/enabled-states.ts';
import { type EnabledStates, isEnabledStatesEmpty } from '../model/enabled-states.ts';
import { enabledStatesCodec } from '../model/formats/enabled-states.ts';
import type { Layer } from '../model/layer.ts';

export async function writeEnabledStates(
  context: Context,
  layer: Layer,
  enabledStates: EnabledStates,
) {
  const stored = enabledStatesCodec.encode(enabledStates);
  await withEnabledStateStore(context, (store) =>
    store.set(getEnabledStatesKey(context, layer), stored),
  );
}

/**
 * Updates a project's `EnabledStatesCopy`. If the project has moved, also stores the states under its
 * new path.
 */
export async function syncEnabledStatesCopy(
  context: Context,
  layer: Layer,
  enabledStates: EnabledStates,
) {
  const path = getEnabledStatesCopyPath(context, layer);
  const previousCopy = readEnabledStatesCopy(context, layer);
  const copy: EnabledStatesCopy = { root: layer.root, enabledStates };
  if (
    !path ||
    (previousCopy ? isJsonEqual(previousCopy, copy) : isEnabledStatesEmpty(enabledStates))
  )
    return;
  if (previousCopy && previousCopy.root !== layer.root)
    await writeEnabledStates(context, layer, enabledStates);
  replaceFile(path, encodeJson(enabledStatesCopyCodec, copy), `${path}.new`);
}
