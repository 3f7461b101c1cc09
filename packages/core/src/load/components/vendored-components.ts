import { decodeIfValid } from '../../base/codec.ts';
import { readJsonRecord, tryStat } from '../../base/files/disk.ts';
import { joinPath } from '../../base/files/paths.ts';
import type { Stat } from '../../base/files/stat-cache.ts';
import type { ComponentSummary } from '../../model/component.ts';
import { componentListCodec } from '../../model/formats/component.ts';
import type { Layer } from '../../model/layer.ts';
import { COMPONENT_LIST_FILE, getVendoredPluginDirectory } from '../../model/vendored.ts';

/**
 * Reads the summaries that `layer` has committed for `extension`. Empty if they are absent or
 * invalid.
 */
export function readVendoredComponents(
  layer: Layer,
  extension: string,
  stat: Stat = tryStat,
): ComponentSummary[] {
  const path = joinPath(
    layer.root,
    `${getVendoredPluginDirectory(extension)}/${COMPONENT_LIST_FILE}`,
  );
  return decodeIfValid(componentListCodec, stat(path) && readJsonRecord(path)) ?? [];
}
