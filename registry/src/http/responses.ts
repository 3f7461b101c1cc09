import { hash } from 'node:crypto';
import { BLOB_CHUNK_BYTES, getBlob, readBlobChunks } from '../storage/blobs.ts';
import { getHeader } from './requests.ts';
import type { RequestContext, Services } from './services.ts';

export const JSON_TYPE = 'application/json; charset=utf-8';

/**
 * Describes a cacheable response. The ETag is derived from `key`, which changes whenever the body
 * could.
 */
interface Resource {
  key: string;
  type: string;
  isImmutable?: boolean;
  /** The length of a streamed body, where it is known. */
  size?: number | undefined;
}

type Body = Buffer | AsyncIterable<Buffer>;

async function sendResource(
  ctx: RequestContext,
  resource: Resource,
  loadBody: (id: string) => Body | Promise<Body>,
) {
  const id = hash('sha256', resource.key, 'base64url');
  const headers: Record<string, string> = {
    etag: `"${id}"`,
    // `private` keeps proxies from caching a response that needed a token.
    'cache-control': resource.isImmutable ? 'private, max-age=31536000' : 'private, no-cache',
    vary: 'accept, authorization, cookie',
  };
  if (getHeader(ctx, 'if-none-match')?.includes(`"${id}"`)) {
    return new Response(null, { status: 304, headers });
  }
  headers['content-type'] = resource.type;
  const body = await loadBody(id);
  if (Buffer.isBuffer(body)) {
    headers['content-length'] = String(body.length);
    return new Response(body, { headers });
  }
  if (resource.size) headers['content-length'] = String(resource.size);
  return new Response(toStream(body), { headers });
}

/** Reads `body` only as the client consumes it, so a HEAD request reads nothing. */
function toStream(body: AsyncIterable<Buffer>): ReadableStream {
  const chunks = body[Symbol.asyncIterator]();
  return new ReadableStream(
    {
      async pull(stream) {
        const { done, value } = await chunks.next();
        if (done) stream.close();
        else stream.enqueue(value);
      },
    },
    { highWaterMark: 0 },
  );
}

export function sendCached(
  ctx: RequestContext,
  { cache }: Services,
  { key, type = JSON_TYPE }: { key: string; type?: string },
  createBody: () => Promise<unknown>,
) {
  return sendResource(ctx, { key, type }, (id) =>
    cache.getOrCreate(id, async () => JSON.stringify(await createBody())),
  );
}

/**
 * Streams the JSON object `head` with an additional array field, `listName`, which is too large to
 * buffer.
 */
export function sendList(
  ctx: RequestContext,
  key: string,
  head: object,
  listName: string,
  pages: AsyncIterable<readonly unknown[]>,
) {
  async function* generateChunks() {
    yield Buffer.from(JSON.stringify({ ...head, [listName]: [] }).slice(0, -2));
    let separator = '';
    for await (const page of pages) {
      if (page.length === 0) continue;
      yield Buffer.from(separator + JSON.stringify(page).slice(1, -1));
      separator = ',';
    }
    yield Buffer.from(']}');
  }
  return sendResource(ctx, { key, type: JSON_TYPE }, generateChunks);
}

/** A small archive comes from the cache. A large one, or one of unknown size, is streamed. */
export function sendArchive(
  ctx: RequestContext,
  { database, cache }: Services,
  digest: string,
  size?: number,
) {
  return sendResource(
    ctx,
    { key: digest, type: 'application/gzip', isImmutable: true, size },
    (id) =>
      size && size <= BLOB_CHUNK_BYTES
        ? cache.getOrCreate(id, () => getBlob(database, digest))
        : readBlobChunks(database, digest),
  );
}
