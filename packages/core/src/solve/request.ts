import type { Pins } from '../model/lockfile.ts';
import type { Manifest } from '../model/manifest-schema.ts';
import type { PinnedExtension } from '../model/state.ts';
import type { Release } from '../sources/source.ts';

export interface VersionRequest {
  manifest: Manifest;
  pins: Pins;
  /** Extensions with existing records, which need neither the cache nor a source. */
  installed: readonly PinnedExtension[];
  /** Releases that `add` has just resolved. Each is the preferred candidate for its name. */
  added?: ReadonlyMap<string, Release> | undefined;
  /** Whether to look for a newer version of an extension that is pinned. */
  isUpdated?: ((name: string) => boolean) | undefined;
  /** Whether to reread directory and `dep:` sources instead of using their pins. */
  refreshesLiveSources?: boolean | undefined;
  /** The vendored extensions to translate again. Others retain their committed summaries. */
  retranslated?: ReadonlySet<string> | undefined;
  /** Whether `pins` come from both sides of a merge, which may differ in their format. */
  isMerged?: boolean | undefined;
}

/** Whether the user asked to add or update this extension. */
export function isRequested({ added, isUpdated }: VersionRequest, name: string): boolean {
  return Boolean(added?.has(name) || isUpdated?.(name));
}
