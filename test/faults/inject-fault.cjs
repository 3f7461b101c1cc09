// Preloaded into the CLI. Counts the calls that modify the file system, and at call number `at`
// kills the process, stops it or fails the call. FAULT is JSON of `{ action, at, match,
// isPersistent, shouldLogSteps }`. With `failuresPerStep`, every matching step fails that many
// times before it succeeds.
const fs = require('node:fs');

const {
  action,
  at = 1,
  match = '',
  isPersistent,
  shouldLogSteps,
  failuresPerStep,
} = JSON.parse(process.env.FAULT);
const pattern = new RegExp(match);
const { lstatSync, writeSync } = fs;
const CALLS = ['mkdir', 'open', 'writeFile', 'appendFile', 'copyFile', 'symlink', 'rename'].concat([
  'rm',
  'rmdir',
  'unlink',
  'chmod',
  'utimes',
]);
// A run can also be paused at a `readdir` call, if `match` selects one.
if (match.startsWith('readdir ')) CALLS.push('readdir');
let stepCount = 0;
const attemptCounts = new Map();

function pathExists(path) {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}

function isNoOp(call, [path, flags]) {
  if (call === 'open') return !/[wa]/.test(String(flags));
  if (call === 'mkdir') return pathExists(path);
  return /^(?:rm|rmdir|unlink|rename)$/.test(call) && !pathExists(path);
}

/** Matches a heartbeat, or a wait for the next clock tick. Their count varies between runs. */
function isTimingDependent(step) {
  return step.startsWith('utimes ') && (attemptCounts.has(step) || /mutex|pruning/.test(step));
}

function injectFault(call, originalFunction, args) {
  if (action === 'stop') {
    writeSync(2, '<stopped>');
    return process.kill(process.pid, 'SIGSTOP');
  }
  // Writes half of the data first: a partial write is a worse failure than no write.
  if (call === 'writeFile')
    originalFunction(args[0], args[1].slice(0, args[1].length >> 1), args[2]);
  if (action === 'kill') process.kill(process.pid, 'SIGKILL');
  const error = new Error(`${action}: injected, ${call} '${args[0]}'`);
  throw Object.assign(error, { code: action, syscall: call });
}

let isInsideWrite = false;
for (const call of CALLS) {
  const originalFunction = fs[`${call}Sync`];
  fs[`${call}Sync`] = (...args) => {
    if (isInsideWrite) return originalFunction(...args);
    const paths = args.slice(0, /^(?:rename|symlink|copyFile)$/.test(call) ? 2 : 1);
    const step = `${call} ${paths.join(' ')}`;
    // Some Node releases implement rm with unlink, which would multiply the failures of one step.
    isInsideWrite = call.endsWith('File') || (failuresPerStep && call === 'rm');
    try {
      if (pattern.test(step) && !isNoOp(call, args) && !isTimingDependent(step)) {
        stepCount++;
        attemptCounts.set(step, (attemptCounts.get(step) ?? 0) + 1);
        if (shouldLogSteps) writeSync(2, `<step ${step}>\n`);
        const shouldInject = failuresPerStep
          ? attemptCounts.get(step) <= failuresPerStep
          : stepCount === at || (isPersistent && stepCount > at);
        if (action && shouldInject) injectFault(call, originalFunction, args);
      }
      return originalFunction(...args);
    } finally {
      isInsideWrite = false;
    }
  };
}
