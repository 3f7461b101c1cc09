import { createFixture } from './fixture.ts';
import { STEPS } from './generate.ts';
import { getLayer, NESTED_LAYER } from './layout.ts';
import { findHiddenFiles, listTemporarilyHiddenSkills } from './rules-git.ts';
import { findListMismatches } from './rules-list.ts';
import * as secretRules from './rules-secrets.ts';
import { runCommand } from './run-command.ts';
import { setUpFixture } from './setup.ts';
import { getSnapshot, getUserSnapshots } from './snapshot.ts';

async function verifyCheckFails(fixture) {
  const [path] = listTemporarilyHiddenSkills(fixture, getSnapshot(fixture));
  if (path && (await runCommand(fixture, 'check', getLayer(path))).code === 0) {
    fixture.violations.push({
      rule: "check passes while git ignores the user's skill",
      detail: path,
    });
  }
}

/** Resolves to the parsed output of `list` in `layer`, or to undefined if it failed. */
async function runList(fixture, layer) {
  const { code, stdout, stderr } = await runCommand(fixture, 'list --json', layer);
  if (code === 0) return JSON.parse(stdout);
  fixture.violations.push({ rule: 'list failed', detail: stdout + stderr });
}

/** Applies the rules that hold after every step. `runCommand` applies those for each command. */
async function verifyState(fixture, hasRunInstall) {
  const { violations } = fixture;
  const snapshots = getUserSnapshots(fixture);
  secretRules.releaseExposedSecrets(fixture, snapshots);
  for (const snapshot of snapshots.filter(({ isCheckout }) => isCheckout)) {
    violations.push(...findHiddenFiles(fixture, snapshot));
    violations.push(...secretRules.findVisibleSecrets(fixture, snapshot));
  }
  violations.push(...(await secretRules.findSecretsPackedByNpm(fixture, getSnapshot(fixture))));
  await verifyCheckFails(fixture);
  const isBackupDue = ({ backupDue }) => backupDue?.checkout === fixture.current && backupDue.layer;
  if (fixture.tokens.values().some(isBackupDue)) await runList(fixture, NESTED_LAYER);
  const listing = await runList(fixture, '');
  if (listing) {
    violations.push(...findListMismatches(fixture, getSnapshot(fixture), listing, hasRunInstall));
  }
}

async function runStep(fixture, { kind, randomNumbers, action = STEPS[kind] }) {
  let index = 0;
  const pick = (choices) => choices[randomNumbers[index++ % randomNumbers.length] % choices.length];
  fixture.addComment(kind);
  const hasEffect = await action(fixture, pick);
  if (hasEffect) fixture.coverage.add(kind);
  await verifyState(fixture, hasEffect && /^install(?: --force)?$/.test(kind));
}

/**
 * Runs `steps` until one causes a violation that `isRelevant` accepts. Resolves to
 * `{ violations, steps, script, coverage }`, with the steps that were run.
 */
export async function runWalk(configuration, steps, isRelevant = () => true) {
  const fixture = createFixture(configuration.mode);
  try {
    await setUpFixture(fixture, configuration);
    let stepCount = 0;
    while (stepCount < steps.length && !fixture.violations.some(isRelevant)) {
      await runStep(fixture, steps[stepCount++]);
    }
    const violations = fixture.violations.filter(isRelevant);
    return {
      violations: [...new Map(violations.map((item) => [item.rule + item.detail, item])).values()],
      steps: steps.slice(0, stepCount),
      script: fixture.formatScript(),
      coverage: fixture.coverage,
    };
  } finally {
    fixture.remove();
  }
}

/**
 * Removes ranges of steps, longest first, as long as the first rule is still violated. Each attempt
 * is a complete walk, so after `timeoutMs` it returns the shortest failure so far.
 */
export async function shrinkFailure(configuration, failure, timeoutMs) {
  const deadline = Date.now() + timeoutMs;
  const isSameRule = ({ rule }) => rule === failure.violations[0].rule;
  let shortestFailure = failure;
  for (const size of [32, 16, 8, 4, 2, 1]) {
    let end = shortestFailure.steps.length - 1;
    while (end > 0 && Date.now() < deadline) {
      const start = Math.max(0, end - size);
      const steps = shortestFailure.steps.toSpliced(start, end - start);
      const attempt = await runWalk(configuration, steps, isSameRule);
      if (attempt.violations.length > 0) shortestFailure = attempt;
      end = Math.min(start, shortestFailure.steps.length - 1);
    }
  }
  return shortestFailure;
}
