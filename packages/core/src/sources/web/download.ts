import { SkillyardError } from '../../base/errors.ts';
import type { Blob } from '../../base/files/blob.ts';
import type { DownloadOptions } from '../../network/client.ts';
import type { Session } from '../source.ts';

const HINTS: Record<string, string> = {
  'not-found': 'Check the URL.',
  unauthorized:
    'No credentials are sent to a plain URL. If it is a git repository, put git+ before it.',
  'network-error': 'Check the network and the URL. --offline installs from the cache.',
  timeout: 'Check the network and the URL. --offline installs from the cache.',
};

/** Downloads from a site that is not an npm registry, and replaces hints that mention .npmrc. */
export async function downloadUrl(
  url: string,
  session: Session,
  options: Pick<DownloadOptions, 'limit' | 'onRequest'> = {},
): Promise<Blob> {
  const client = await session.getClient(url);
  try {
    return await client.download(url, { subject: url, spool: session.spool, ...options });
  } catch (error) {
    if (!(error instanceof SkillyardError) || !HINTS[error.code]) throw error;
    throw new SkillyardError(error.code, error.message, { hint: HINTS[error.code], cause: error });
  }
}
