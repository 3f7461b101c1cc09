import { escapeUnprintable } from '@skillyard/core/base';

export const LOG_LEVELS = ['info', 'warn', 'error'] as const;

/**
 * Matches tokens, to mask them in the log: `npm logout` puts one in the URL, and a user may paste
 * one anywhere.
 */
const SECRET_PATTERN = /(?<=sky_)[\da-f]{64}|(?<=\/-\/user\/token\/)[^"\\]+/g;

type Level = (typeof LOG_LEVELS)[number];

export type Log = Record<Level, (event: string, fields?: object) => void>;

/** Writes one JSON object per line to stderr. Lines from one event loop iteration share a write. */
export function openLog(minLevel: Level): Log {
  let buffer = '';

  function flush(): void {
    if (buffer) process.stderr.write(buffer);
    buffer = '';
  }

  const createLogMethod = (level: Level) => (event: string, fields?: object) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(minLevel)) return;
    if (!buffer) setImmediate(flush);
    const line = JSON.stringify({ time: new Date(), level, event, ...fields });
    buffer += `${escapeUnprintable(line).replace(SECRET_PATTERN, '***')}\n`;
  };

  // Keep serving even if the process that reads the log has exited.
  process.stderr.on('error', () => {});
  process.on('exit', flush);
  return {
    info: createLogMethod('info'),
    warn: createLogMethod('warn'),
    error: createLogMethod('error'),
  };
}
