import { getErrorCode } from '../errors.ts';

const LOCKED_FILE_CODES = new Set(['EBUSY', 'EPERM', 'EACCES']);
const RETRY_DELAYS_MS = [10, 20, 40, 80, 150, 300, 400];
/**
 * After the retries are exhausted, cleanup steps get the same error. They are not retried for this
 * long.
 */
const RETRY_COOLDOWN_SECONDS = 2;

/** Measured with `process.uptime`, because the first use of `performance` loads a dozen modules. */
let lastExhaustionSeconds = Number.NEGATIVE_INFINITY;

/**
 * Runs a rename or a removal, and retries for a second while the file is open in another process,
 * such as a virus scanner or an indexer. `isPermanentError` selects the errors that are not retried.
 */
export function retryWhileLocked(
  operation: () => void,
  isPermanentError = (_code: string) => false,
): void {
  const delaysMs =
    process.uptime() - lastExhaustionSeconds < RETRY_COOLDOWN_SECONDS ? [] : RETRY_DELAYS_MS;
  for (let attempt = 0; ; attempt++) {
    try {
      operation();
      return;
    } catch (error) {
      const code = getErrorCode(error) ?? '';
      if (!LOCKED_FILE_CODES.has(code) || isPermanentError(code)) throw error;
      if (attempt === RETRY_DELAYS_MS.length) lastExhaustionSeconds = process.uptime();
      if (attempt === delaysMs.length) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delaysMs[attempt]);
    }
  }
}
