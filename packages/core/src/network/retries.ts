import { setTimeout as sleep } from 'node:timers/promises';
import { getErrorCode } from '../base/errors.ts';
import { formatCount } from '../base/format.ts';
import { CLOSED_WHILE_IDLE } from './watchdog.ts';

const RETRY_DELAYS_MS = [250, 1000];
/** A failing registry is reported within ten seconds, so a slow failure is not retried. */
const RETRY_DEADLINE_MS = 4000;
/** Exceeds the maximum number of idle connections to one server. */
const MAX_RECONNECTS = 40;
/** The maximum total time that one request waits for `Retry-After` delays. */
export const MAX_RETRY_AFTER_SECONDS = 30;
export const TRANSIENT_ERROR_CODE = /^E(?:408|429|5\d\d|CONNRESET|CONNREFUSED|PIPE|AI_AGAIN|CUT)$/;

interface RetryOptions {
  signal?: AbortSignal | undefined;
  onProgress(message: string): void;
}

/** Returns the `Retry-After` delay of a 429 or 503 response, or 0. */
export function getRetryAfterSeconds(error: unknown): number {
  if (!/^E(?:429|503)$/.test(getErrorCode(error) ?? '')) return 0;
  const { headers } = error as { headers?: Record<string, string[]> };
  const [retryAfter = '', responseDate = ''] = [headers?.['retry-after']?.[0], headers?.date?.[0]];
  if (/^\d+(?:\.\d+)?$/.test(retryAfter)) return Math.ceil(Number(retryAfter));
  // A date is relative to the server's clock, which may differ from the local one.
  const remainingMs = parseHttpDate(retryAfter) - (parseHttpDate(responseDate) || Date.now());
  return remainingMs > 0 ? Math.ceil(remainingMs / 1000) : 0;
}

/** HTTP's asctime date format has no time zone, and means GMT like the other formats. */
function parseHttpDate(text: string): number {
  return Date.parse(/:\d\d \d{4}$/.test(text) ? `${text} GMT` : text);
}

/** Runs a request, and retries after each `Retry-After` delay, up to `MAX_RETRY_AFTER_SECONDS` in total. */
export async function withRetryAfter<T>(
  attempt: () => Promise<T>,
  { signal, onProgress }: RetryOptions,
): Promise<T> {
  for (let waitedSeconds = 0; ;) {
    try {
      return await attempt();
    } catch (error) {
      const seconds = getRetryAfterSeconds(error);
      waitedSeconds += seconds;
      if (seconds === 0 || waitedSeconds > MAX_RETRY_AFTER_SECONDS) throw error;
      onProgress(`Waiting ${formatCount(seconds, 'second')}, as the server asks`);
      await sleep(seconds * 1000, undefined, { signal });
    }
  }
}

/** Runs an idempotent request, and retries after a `Retry-After` delay or a transient error. */
export function withRetries<T>(attempt: () => Promise<T>, options: RetryOptions): Promise<T> {
  return withRetryAfter(() => retryTransientErrors(attempt, options.signal), options);
}

async function retryTransientErrors<T>(
  attempt: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const delaysMs = [...RETRY_DELAYS_MS];
  let startTimeMs = Date.now();
  for (let reconnectCount = 0; ;) {
    try {
      return await attempt();
    } catch (error) {
      const code = getErrorCode(error) ?? '';
      // During unpacking, a server may close every idle connection. That does not count as a
      // failure.
      if (code === CLOSED_WHILE_IDLE && ++reconnectCount <= MAX_RECONNECTS) {
        startTimeMs = Date.now();
        continue;
      }
      const delayMs = delaysMs.shift();
      const isRetryable = TRANSIENT_ERROR_CODE.test(code) && getRetryAfterSeconds(error) === 0;
      if (!delayMs || !isRetryable || Date.now() - startTimeMs > RETRY_DEADLINE_MS) throw error;
      await sleep(delayMs, undefined, { signal });
    }
  }
}
