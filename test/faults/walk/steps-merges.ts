// Steps in which two users change their clones, and one merges the other's commit.
import { COMPONENT_FILES, SETTINGS_FILES } from './layout.ts';
import { listSkillDirectories } from './rules-list.ts';
import {
  ADD_EXTRA,
  ADD_PLUGIN,
  COMMAND_STEPS,
  runChange,
  SKILL_NAMES,
  updateExtension,
} from './steps-commands.ts';
import { editSettings, editSkill, replaceSkill, writeComponent } from './steps-edits.ts';
import { runGit } from './steps-git.ts';

const MANIFEST_EXCLUSIONS = `':!*skillyard.json' ':!*skillyard.lock'`;

/**
 * Commits and pulls. Conflicts are resolved for `side`, except that `install` usually repairs the
 * manifests and lockfiles first, as docs/teams.md describes. Resolves to whether it merged.
 */
async function mergeMain(fixture, pick, side = pick(['ours', 'theirs'])) {
  if (await runGit(fixture, 'commit_all; pull_main')) return true;
  if (!(await runGit(fixture, 'git rev-parse -q --verify MERGE_HEAD'))) return false;
  fixture.coverage.add(`keep ${side}`);
  await fixture.runShell(`keep_side ${side} ${MANIFEST_EXCLUSIONS}`);
  if (pick([true, true, false])) await runChange(fixture, 'install');
  const conflictedPaths = `$(git grep -l '^<<<<<<< ' -- '*skillyard.json' '*skillyard.lock' | sort -u)`;
  return runGit(
    fixture,
    `paths=${conflictedPaths}; [ -z "$paths" ] || keep_side ${side} $paths; commit_all`,
  );
}

async function pushMain(fixture, pick) {
  return (await mergeMain(fixture, pick)) && runGit(fixture, 'git push -q origin HEAD:main');
}

/** Runs `change` in the other user's clone, on top of `origin/main`, and pushes it. */
async function pushAsOtherUser(fixture, pick, change) {
  const original = fixture.current;
  fixture.enterCheckout(fixture.checkouts.find(({ home }) => home !== original.home));
  await mergeMain(fixture, pick);
  await runChange(fixture, 'install');
  const isPushed = (await change(fixture, pick)) && (await pushMain(fixture, pick));
  fixture.enterCheckout(original);
  return isPushed;
}

/**
 * Returns a step in which each user makes one of two changes from a common commit. Conflicts are
 * resolved for `fixedSide` if it is set, and otherwise more often for `firstChange`.
 */
function createMergeStep(firstChange, secondChange, fixedSide) {
  return async (fixture, pick) => {
    const [ourChange, theirChange, ...sides] = pick([
      [firstChange, secondChange, 'ours', 'ours', 'theirs'],
      [secondChange, firstChange, 'theirs', 'theirs', 'ours'],
    ]);
    await pushMain(fixture, pick);
    const isPushed = await pushAsOtherUser(fixture, pick, theirChange);
    await runChange(fixture, 'install');
    const isChanged = await ourChange(fixture, pick);
    const isMerged = await mergeMain(fixture, pick, fixedSide ?? pick(sides));
    await runChange(fixture, 'install');
    return isPushed && isChanged && isMerged;
  };
}

/** Returns a step in which the other user pushes `change`, and the current user usually pulls it. */
function createPullStep(change) {
  return async (fixture, pick) => {
    const isPushed = await pushAsOtherUser(fixture, pick, change);
    if (pick([true, true, true, false])) await mergeMain(fixture, pick);
    return isPushed;
  };
}

async function ejectAndEdit(fixture, pick) {
  const name = pick(['deploy', 'review']);
  await runChange(fixture, `eject ${name}`);
  return editSkill(fixture, `.agents/skills/${name}`, 'SKILL.md');
}

async function commitSkill(fixture, pick, name = pick(SKILL_NAMES)) {
  const entry = `${pick(listSkillDirectories(fixture))}/${name}`;
  await replaceSkill(fixture, entry);
  // Before the next `install`, the pattern of a replaced copy may still hide it.
  return pick([true, true, true, false])
    ? runChange(fixture, 'install')
    : runGit(fixture, `git add -f ${entry}`);
}

const writeSharedSkill = (fixture) => replaceSkill(fixture, '.agents/skills/mine');
const addPlugin = (fixture) => runChange(fixture, ADD_PLUGIN);

export const MERGE_STEPS = {
  push: pushMain,
  'pull an ejected skill': createPullStep(COMMAND_STEPS.eject),
  'pull an unmanaged skill': createPullStep(commitSkill),
  'pull a changed manifest': createPullStep((fixture, pick) => {
    const kind = pick([
      'add',
      'add a plugin',
      'add --here',
      'update',
      'remove',
      'vendor',
      'vendor --off',
    ]);
    return COMMAND_STEPS[kind](fixture, pick);
  }),
  'merge an unmanaged skill and an extension with its name': createMergeStep(
    (fixture, pick) => commitSkill(fixture, pick, 'notes'),
    (fixture) => runChange(fixture, ADD_EXTRA),
  ),
  'merge two skills of one name, keeping ours': createMergeStep(
    writeSharedSkill,
    writeSharedSkill,
    'ours',
  ),
  'merge two skills of one name, keeping theirs': createMergeStep(
    writeSharedSkill,
    writeSharedSkill,
    'theirs',
  ),
  'merge an ejected skill and an update': createMergeStep(ejectAndEdit, (fixture) =>
    updateExtension(fixture, 'kit'),
  ),
  'merge an unmanaged skill and a change of vendoring': createMergeStep(
    commitSkill,
    (fixture, pick) => runChange(fixture, pick(['vendor', 'vendor', 'vendor --off', 'remove kit'])),
  ),
  "merge a plugin and the user's component or settings": createMergeStep(
    addPlugin,
    (fixture, pick) =>
      pick([true, false])
        ? writeComponent(fixture, pick(COMPONENT_FILES))
        : editSettings(fixture, pick(SETTINGS_FILES)),
  ),
};
