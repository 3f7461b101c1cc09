// Runs Claude Code sessions with a public plugin, and compares the requests of two installs.
import { expect } from 'vitest';
import { COMPONENT_DRIVERS } from './components-drivers.ts';
import { withoutPrefix } from './public-inventory.ts';
import {
  createMarketplace,
  installWithClaude,
  installWithSkillyard,
} from './public-marketplace.ts';
import { runSession } from './session.ts';

/**
 * Calls `runScenario(user, prefix)` for each install of `plugin`, and returns `[nativeResult,
 * skillyardResult]`. `prefix` precedes the plugin's item names in that install.
 */
export async function runInBothInstalls(collection, plugin, runScenario) {
  const marketplace = createMarketplace(collection);
  return [
    await runScenario(await installWithClaude(marketplace, [plugin]), `${plugin}:`),
    await runScenario(await installWithSkillyard(marketplace, [plugin]), ''),
  ];
}

/** Sends `line` as the user's prompt, with no tool preapproved. Returns the resulting requests. */
export const sendPrompt = (user, line, respond) =>
  runSession('claude', user, { args: COMPONENT_DRIVERS.claude.command(line), respond });

/** Starts each subagent, and returns the first request of each, in the order of `names`. */
export async function startSubagents(user, names) {
  const line = 'Start each of the subagents.';
  const calls = names.map(COMPONENT_DRIVERS.claude.delegate);
  const isMain = ({ text }) => text.includes(line);
  const requests = await sendPrompt(user, line, (request) => isMain(request) && calls.shift());
  const subagentRequests = requests.filter((request) => !isMain(request));
  expect(subagentRequests.length, requests.at(-1).text.slice(-2000)).toBe(names.length);
  return subagentRequests;
}

/**
 * Returns the lines of a request that are independent of the directory, git status, time and
 * prefix.
 */
const getStableLines = ({ text }, plugin) =>
  withoutPrefix(text, plugin)
    .replaceAll(`${plugin}-`, '')
    .split('\n')
    .filter(
      (line) =>
        !/^\(clean\)$|^\?\? |skillyard-test-|\d{8}-\d{6}|x-anthropic-|"session_id"/.test(line),
    );

/**
 * Expects `skillyardRequest` to have the same tools as `nativeRequest`, and all of its stable
 * lines.
 */
export function expectSameRequest(skillyardRequest, nativeRequest, plugin) {
  expect(skillyardRequest.tools).toEqual(nativeRequest.tools);
  const lines = new Set(getStableLines(skillyardRequest, plugin));
  expect(getStableLines(nativeRequest, plugin).filter((line) => !lines.has(line))).toEqual([]);
}
