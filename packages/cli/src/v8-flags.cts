// V8 keeps doubling the heap for new objects while many survive. In a large add that takes 55 MB and
// saves no time, so that heap stays as large as loading the code has made it.
import v8 = require('node:v8');

/** Custom flags are never overridden. */
const hasCustomFlags = process.execArgv.length > 0 || Boolean(process.env.NODE_OPTIONS);
/** V8 prints an error for a flag that it does not know, and a later Node has another V8. */
const canSetFlags = !hasCustomFlags && process.versions.node.startsWith('26.');
let depth = 0;

function setFlags(isDefault: boolean): void {
  if (canSetFlags) v8.setFlagsFromString(`--semi-space-growth-factor=${isDefault ? 2 : 1}`);
}

/** Runs `load` under the default V8 flags, the only ones for which cached bytecode is valid. */
function withDefaultFlags<T>(load: () => T): T {
  if (depth++ === 0) setFlags(true);
  try {
    return load();
  } finally {
    if (--depth === 0) setFlags(false);
  }
}

/** Runs `compile` with lazy compilation disabled. */
function withoutLazyCompiling<T>(compile: () => T): T {
  v8.setFlagsFromString('--no-lazy');
  try {
    return compile();
  } finally {
    v8.setFlagsFromString('--lazy');
  }
}

export = { hasCustomFlags, withDefaultFlags, withoutLazyCompiling };
