import { join } from 'node:path';
import { defineList, defineRecord, isNulFreeString } from '../base/codec.ts';
import { openStoredStatCache, type StoredStatCache } from '../base/files/stored-stat-cache.ts';
import type { Layer } from '../model/layer.ts';

/**
 * The link targets of one large agent directory. Changing a link updates the directory's ctime, so
 * no link has to be read while the ctime is unchanged. At 2,000 skills this saves a tenth of the
 * time of `list`.
 */
export interface CachedLinks {
  /** The common prefix of the targets; each target is `prefix` plus the link's name. */
  prefix: string;
  /** The names of the links with any other target, which must be read. */
  otherLinkNames: string[];
}

const cachedLinksCodec = defineRecord<CachedLinks>({
  prefix: ['prefix', isNulFreeString],
  otherLinkNames: ['others', defineList(isNulFreeString)],
});

export function getLinkCachePath(layer: Layer): string {
  return join(layer.store, 'link-cache.json');
}

/** The cache is keyed by the real path of an agent directory. */
export function readLinkCache(layer: Layer): StoredStatCache<CachedLinks> {
  return openStoredStatCache(getLinkCachePath(layer), cachedLinksCodec);
}
