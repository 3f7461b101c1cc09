import { getField } from '@skillyard/core/base';
import { createBadRequestError } from './records.ts';

export type AccessLevel = 'public' | 'restricted';

/** Parses the level that a client requests. `npm access` calls a restricted package private. */
export function parseAccessLevel(value: unknown): AccessLevel {
  if (value === 'public') return value;
  if (value === 'restricted' || value === 'private') return 'restricted';
  throw createBadRequestError(
    `${JSON.stringify(value)} is not an access level.`,
    'Use public or restricted.',
  );
}

/**
 * Returns the level in a package.json's `publishConfig`, for an import or a client that does not
 * forward it. It can restrict a package, but only an owner's request can make one public.
 */
export function getManifestAccessLevel(manifest: unknown): AccessLevel | undefined {
  const level = getField(getField(manifest, 'publishConfig'), 'access');
  return level && level !== 'public' ? 'restricted' : undefined;
}
