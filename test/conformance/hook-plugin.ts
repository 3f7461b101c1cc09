// A session hook that adds a plugin file to the prompt, and appends a line to `$HOME/runs` on each
// run.
import { expect } from 'vitest';
import { buildHookFiles, PLUGIN_ROOT_VARIABLE } from '../support/plugin.ts';
import { runSession } from './session.ts';

const GREETING = 'The greeting of the hook.';

export const HOOK_FILES = {
  ...buildHookFiles(`${PLUGIN_ROOT_VARIABLE}/hooks/start.sh`),
  'hooks/start.sh': {
    data: '#!/bin/sh\necho ran >> "$HOME/runs"\ncat "$CLAUDE_PLUGIN_ROOT/greeting.txt"\n',
    mode: 0o755,
  },
  'greeting.txt': GREETING,
};

/**
 * Starts Claude Code, and returns the hook's run count. The output of each run must reach the
 * model.
 */
export async function countHookRuns(user) {
  user.home.write({ runs: '' });
  const [{ text }] = await runSession('claude', user, {});
  const runCount = user.home.read('runs').split('\n').length - 1;
  expect(text.split(GREETING).length - 1).toBe(runCount);
  return runCount;
}
