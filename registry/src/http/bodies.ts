import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getErrorMessage } from '@skillyard/core/base';
import type { BodyFile } from '../packages/publish.ts';
import { createBadRequestError, createTooLargeError, parseJsonBody } from '../packages/records.ts';
import { getHeader } from './requests.ts';
import type { RequestContext } from './services.ts';

const SMALL_BODY_BYTES = 16 * 1024;

async function* readChunks(ctx: RequestContext, maxBytes: number): AsyncGenerator<Buffer> {
  if (Number(getHeader(ctx, 'content-length')) > maxBytes)
    throw createTooLargeError('The request', maxBytes);
  let size = 0;
  try {
    // Keep the connection open when the body is too large, so that the client receives the error.
    for await (const chunk of ctx.env.incoming.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      if (size > maxBytes) break;
      yield chunk;
    }
  } catch (error) {
    throw createBadRequestError(
      `The request was interrupted: ${getErrorMessage(error)}.`,
      'Send it again.',
    );
  }
  if (size > maxBytes) throw createTooLargeError('The request', maxBytes);
}

async function readBody(ctx: RequestContext, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of readChunks(ctx, maxBytes)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export async function readJson(ctx: RequestContext, maxBytes = SMALL_BODY_BYTES): Promise<unknown> {
  return parseJsonBody(await readBody(ctx, maxBytes));
}

export async function readForm(ctx: RequestContext): Promise<URLSearchParams> {
  return new URLSearchParams(String(await readBody(ctx, SMALL_BODY_BYTES)));
}

/**
 * Streams the body into a temporary file, so that any number of uploads can run concurrently, at
 * any speed. The file is unlinked while open, so a killed process leaves no file.
 */
export async function withBodyFile<T>(
  ctx: RequestContext,
  maxBytes: number,
  callback: (body: BodyFile) => Promise<T>,
): Promise<T> {
  const path = join(tmpdir(), `skillyard-upload-${randomUUID()}`);
  await using file = await open(path, 'wx+', 0o600);
  await unlink(path);
  let size = 0;
  for await (const chunk of readChunks(ctx, maxBytes)) {
    await file.writeFile(chunk);
    size += chunk.length;
  }
  return await callback({ descriptor: file.fd, size });
}
