import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isLongRun, randomSeed, runConcurrently, runWithFault, waitForStderr } from './harness.ts';
import { FAULT_SCENARIOS, RECOVERY_COMMANDS, recordSteps } from './scenarios.ts';

const TIMEOUT_MS = isLongRun ? 3_600_000 : undefined;
const RANDOM_KILL_COUNT = isLongRun ? 8 : 0;
const DISK_FULL_COUNT = isLongRun ? 8 : 1;

const fraction = fc.noBias(fc.nat(999).map((n) => n / 1000));
const sampleFractions = (count, salt) =>
  fc.sample(fraction, { numRuns: count, seed: randomSeed + salt });

/** The long run selects every step. The quick run selects one commit step and one arbitrary step. */
async function chooseSteps(steps, salt) {
  if (isLongRun) return [...steps.keys()];
  const commitStart = steps.findIndex((step) => /^rename .*journal\.json$/.test(step)) + 1;
  const commitEnd = steps.findLastIndex((step) => step.endsWith('journal.json'));
  const [commitFraction, overallFraction] = await sampleFractions(2, salt);
  return [
    commitStart + commitFraction * (commitEnd - commitStart),
    overallFraction * steps.length,
  ].map(Math.floor);
}

async function injectFaults(name, scope, salt) {
  const recording = await recordSteps(name, scope);
  let killCount = 0;
  async function verifyRun(run, faultDescription) {
    const recoveryCommand =
      RECOVERY_COMMANDS[(randomSeed + salt + killCount) % RECOVERY_COMMANDS.length];
    const label = `${name}, ${scope}: ${faultDescription}, then ${recoveryCommand}`;
    if ((await run).signal === 'SIGKILL') killCount++;
    recording.expectConsistent(label);
    await recording.expectRecovery(recoveryCommand, label);
  }

  const stepIndexes = await chooseSteps(recording.steps, salt);
  for (const index of stepIndexes) {
    recording.reset();
    const run = runWithFault(recording.project, { action: 'kill', at: index + 1 }, recording.args);
    await verifyRun(run, `killed at step ${index + 1}, ${recording.steps[index]}`);
  }
  expect(killCount).toBe(stepIndexes.length);

  for (const fraction of await sampleFractions(RANDOM_KILL_COUNT, salt)) {
    recording.reset();
    const run = runWithFault(recording.project, { shouldLogSteps: true }, recording.args);
    await waitForStderr(run, '<step');
    await sleep(fraction * recording.durationMs);
    run.child.kill('SIGKILL');
    await verifyRun(run, `killed ${Math.round(fraction * 100)}% into the run`);
  }

  const match = '^(?:mkdir|open|writeFile|appendFile|copyFile|symlink|rename) ';
  const writes = recording.steps.filter((step) => new RegExp(match).test(step));
  for (const fraction of await sampleFractions(DISK_FULL_COUNT, salt + 100)) {
    recording.reset();
    const stepNumber = Math.floor(fraction * writes.length) + 1;
    const injectedFault = { action: 'ENOSPC', match, at: stepNumber, isPersistent: true };
    const run = runWithFault(recording.project, injectedFault, [...recording.args, '--json']);
    const faultDescription = `disk full from write ${stepNumber}, ${writes[stepNumber - 1]}`;
    expect(JSON.parse((await run).stdout).error?.code, faultDescription).toBe('disk-full');
    await verifyRun(run, faultDescription);
  }
  if (isLongRun)
    console.log(`${name}, ${scope}: ${killCount} kills, ${stepIndexes.length} of them by step`);
}

test.each(Object.keys(FAULT_SCENARIOS).map((name, index) => [name, index]))(
  '%s leaves a consistent state when it is killed or the disk is full, and the next run recovers',
  (name, index) => {
    const { scopes = ['project', 'global'] } = FAULT_SCENARIOS[name];
    // The quick run distributes the scopes across the scenarios.
    const selectedScopes =
      isLongRun || name.includes('two layers')
        ? scopes
        : [scopes[(index + randomSeed + 1) % scopes.length]];
    return runConcurrently(selectedScopes, (scope) =>
      injectFaults(name, scope, index * 2 + scope.length),
    );
  },
  TIMEOUT_MS,
);
