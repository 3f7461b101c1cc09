import type { ClientRequest, IncomingMessage } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';

/** The body of an error response only adds detail, so its size and time limits are small. */
const ERROR_BODY_LIMITS = { maxBytes: 64 * 1024, timeoutMs: 2000 };

/** The error code for a keep-alive connection that the server closed before it was reused. */
export const CLOSED_WHILE_IDLE = 'EIDLECLOSED';

export interface RequestLimits {
  /** The maximum time without any activity. */
  idleTimeoutMs: number;
  /** The maximum size of the decoded body. */
  maxBytes: number;
  /** When the same server last sent data, because a request may be queued for a socket. */
  server: { lastActivityMs: number };
}

const createCodedError = (code: string, message: string) =>
  Object.assign(new Error(message), { code });

/**
 * Aborts a request that exceeds `idleTimeoutMs` or `maxBytes`. npm's libraries start their timeout
 * only once connected, apply one deadline to the entire body regardless of progress, and have no
 * size limit.
 */
export function watchRequest(
  request: ClientRequest,
  { idleTimeoutMs, maxBytes, server }: RequestLimits,
): void {
  let lastActivityMs = Date.now();
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;
  let body: Readable | undefined;

  function scheduleIdleCheck(delayMs: number): void {
    clearTimeout(timer);
    // If the event loop was busy, data may be waiting: setImmediate lets it be read first.
    timer = setTimeout(() => setImmediate(checkIdleTimeout), delayMs).unref();
  }

  function checkIdleTimeout(): void {
    if (isClosed) return;
    const remainingMs =
      idleTimeoutMs -
      (Date.now() - Math.max(lastActivityMs, request.socket ? 0 : server.lastActivityMs));
    const timeoutError = createCodedError('ETIMEOUT', 'no response');
    if (remainingMs > 0) scheduleIdleCheck(remainingMs);
    else if (body) body.destroy(timeoutError);
    else request.emit('error', timeoutError);
  }

  function recordActivity(): void {
    lastActivityMs = Date.now();
    server.lastActivityMs = lastActivityMs;
  }

  function limitResponse(response: IncomingMessage): Readable {
    const stream = decodeResponse(response);
    const isErrorResponse = (response.statusCode ?? 0) >= 400;
    let remainingBytes = isErrorResponse ? ERROR_BODY_LIMITS.maxBytes : maxBytes;
    // A body whose Content-Length exceeds the limit is rejected at its first chunk.
    if (!isErrorResponse && Number(response.headers['content-length']) > remainingBytes)
      remainingBytes = 0;
    const abortBody = () => stream.destroy(createCodedError('ETOOLARGE', 'too large'));
    if (isErrorResponse) setTimeout(abortBody, ERROR_BODY_LIMITS.timeoutMs).unref();
    recordActivity();
    body = stream;
    return stream.on('data', (chunk: Buffer) => {
      recordActivity();
      remainingBytes -= chunk.length;
      if (remainingBytes < 0) abortBody();
    });
  }

  const emit = request.emit.bind(request);
  request.emit = (event: string, ...values: unknown[]) =>
    emit(event, ...(event === 'response' ? [limitResponse(values[0] as IncomingMessage)] : values));
  request.once('socket', (socket) => {
    lastActivityMs = Math.max(lastActivityMs, server.lastActivityMs);
    if (socket.bytesRead === 0) return;
    request.prependListener('error', (error: NodeJS.ErrnoException) => {
      if (!body && /^E(?:CONNRESET|PIPE)$/.test(error.code ?? '')) error.code = CLOSED_WHILE_IDLE;
    });
  });
  request.once('close', () => {
    isClosed = true;
    clearTimeout(timer);
  });
  scheduleIdleCheck(idleTimeoutMs);
}

/** Decompresses the response, so that its decoded size can be counted. */
function decodeResponse(response: IncomingMessage): Readable {
  const { statusCode, statusMessage, trailers } = response;
  const { 'content-encoding': coding = '', 'content-length': _, ...headers } = response.headers;
  if (!/^(?:(?:x-)?(?:gzip|deflate)|br)$/.test(coding)) return response;
  const decoder = coding === 'br' ? createBrotliDecompress() : createUnzip({ chunkSize: 1 << 16 });
  // An error in either stream is emitted as the decoder's error.
  pipeline(response, decoder, () => {});
  return Object.assign(decoder, { statusCode, statusMessage, headers, trailers });
}
