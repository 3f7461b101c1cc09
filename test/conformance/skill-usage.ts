// Each real agent uses two skills, driven by a scripted model.
import { afterAll, describe, expect, test } from 'vitest';
import { printTable } from '../../scripts/bench/table.ts';
import { createSandbox } from '../support/sandbox.ts';
import { DRIVERS } from './drivers.ts';
import { USAGE_CASES } from './skill-fixtures.ts';
import { runSteps, STEP_TITLES } from './steps.ts';

/**
 * Runs a case in an agent, and returns `{ cell, detail }` by step. A step that prompts for
 * permission is retried with the permission granted. It then passes, as `asks`, only if the agent
 * would also prompt for an unmanaged skill at that location.
 */
async function evaluateCase(id, { setUp, getListedName, isOutsideProject, isInAncestorDirectory }) {
  const user = await createSandbox();
  // Skillyard creates `.geminiignore` only for a user who has run Gemini CLI.
  if (id === 'gemini') user.home.at('.gemini');
  user.project.write({ 'package.json': '{"type":"module"}' });
  const args = (await setUp(user)) ?? [];
  const { permission } = DRIVERS[id];
  const isPermissionPrompt = (outcome) => permission?.promptPattern.test(outcome.output);

  const initialOutcomes = await runSteps(id, user, { args, getListedName });
  const grantedOutcomes = Object.values(initialOutcomes).some(isPermissionPrompt)
    ? await runSteps(id, user, { args: [...args, ...permission.grantArgs], getListedName })
    : undefined;

  function getStepResult(title) {
    if (!initialOutcomes[title]) return { cell: 'no tool' };
    const { toolCall, output, isSuccessful } = (
      isPermissionPrompt(initialOutcomes[title]) ? grantedOutcomes : initialOutcomes
    )[title];
    const detail = `${JSON.stringify(toolCall)}\n${output}`;
    if (!isSuccessful) return { cell: 'FAIL', detail };
    if (!isPermissionPrompt(initialOutcomes[title])) return { cell: 'pass' };
    const isPromptExpected =
      ((isOutsideProject || isInAncestorDirectory) &&
        permission.outsideProjectTools.includes(toolCall.tool)) ||
      (isInAncestorDirectory && permission.ancestorDirectoryTools?.includes(toolCall.tool));
    return isPromptExpected
      ? { cell: 'asks' }
      : { cell: 'FAIL (asks)', detail: initialOutcomes[title].output };
  }
  return Object.fromEntries(STEP_TITLES.map((title) => [title, getStepResult(title)]));
}

/** Adds a test for each case and agent, and prints a table for each case after them. */
export function defineUsageTests(agents, cases = USAGE_CASES) {
  const results = {};
  afterAll(() => {
    for (const [name, resultsByAgent] of Object.entries(results)) {
      // An aborted run has no step results.
      const getCells = (title) =>
        Object.values(resultsByAgent).map((stepResults) => stepResults[title]?.cell ?? 'FAIL');
      const rows = STEP_TITLES.map((title) => [title, ...getCells(title)]);
      printTable(name, ['Step', ...Object.keys(resultsByAgent)], rows);
    }
  });

  describe.each(Object.entries(cases))('%s', (name, useCase) => {
    test.each(useCase.agent ? [useCase.agent] : agents)('%s', async (id) => {
      results[name] = { ...results[name], [id]: {} };
      results[name][id] = await evaluateCase(id, useCase);
      const failures = Object.entries(results[name][id])
        .filter(([, { cell }]) => cell.startsWith('FAIL'))
        .map(([title, { detail }]) => `${title}: ${detail}`);
      expect(failures.length, `${failures.join('\n\n')}\n`).toBe(0);
    });
  });
}
