// Steps that run git, or that move or copy a checkout.
import { createCheckout } from './fixture.ts';
import { COMPONENT_FILES } from './layout.ts';
import { listEntries } from './ownership.ts';
import { getSnapshot } from './snapshot.ts';
import { COMMAND_STEPS } from './steps-commands.ts';
import { writeComponent } from './steps-edits.ts';

export async function runGit(fixture, line) {
  return (await fixture.runShell(line)).code === 0;
}

function addCheckout(fixture, kind, overrides) {
  const checkout = createCheckout(`${kind}-${fixture.nextId()}`, fixture.current.home, overrides);
  fixture.checkouts.push(checkout);
  return checkout;
}

function enterMainWorktree(fixture) {
  if (fixture.current.parent) fixture.enterCheckout(fixture.current.parent);
}

/** Copies the main worktree with `cp <flags>`. The linked worktrees stay with the original. */
async function copyCheckout(fixture, flags) {
  enterMainWorktree(fixture);
  const snapshot = getSnapshot(fixture);
  const { resolvedLinks, managedPaths } = structuredClone(fixture.current);
  for (const entry of flags === '-rL' ? listEntries(snapshot, 'placed', 'linked') : []) {
    const isEdited = snapshot.ownership.entries.get(entry) === 'linked';
    if (snapshot.files.has(entry)) resolvedLinks.set(entry, { isEdited });
  }
  const copy = addCheckout(fixture, 'copy', { resolvedLinks, managedPaths });
  await fixture.runShell(
    `cp ${flags} . "$W/${copy.name}"; rm -rf "$W/${copy.name}/.git/worktrees"`,
  );
  fixture.enterCheckout(copy);
  return true;
}

async function addWorktree(fixture) {
  const parent = fixture.current.parent ?? fixture.current;
  const worktree = addCheckout(fixture, 'worktree', { parent });
  await fixture.runShell(`git worktree add -q "$W/${worktree.name}"`);
  fixture.enterCheckout(worktree);
  return true;
}

export const GIT_STEPS = {
  commit: (fixture) => runGit(fixture, 'commit_all'),
  pull: (fixture) => runGit(fixture, 'pull_main || { git merge --abort; false; }'),
  'switch branch'(fixture, pick) {
    const branch = pick(['main', 'topic', 'topic']);
    const start = pick(['HEAD', 'origin/main']);
    return runGit(
      fixture,
      `commit_all; git switch -q ${branch} || git switch -q -c ${branch} ${start}`,
    );
  },
  'add a worktree': addWorktree,
  async 'install a plugin in one worktree and write a component in another'(fixture, pick) {
    const original = fixture.current;
    await addWorktree(fixture);
    const [installingCheckout, editingCheckout] = pick([
      [original, fixture.current],
      [fixture.current, original],
    ]);
    fixture.enterCheckout(installingCheckout);
    const isAdded = await COMMAND_STEPS['add a plugin'](fixture, pick);
    fixture.enterCheckout(editingCheckout);
    return (await writeComponent(fixture, pick(COMPONENT_FILES))) && isAdded;
  },
  async 'remove a worktree'(fixture, pick) {
    if (!fixture.checkouts.some(({ parent }) => parent)) await addWorktree(fixture);
    const worktree = pick(fixture.checkouts.filter(({ parent }) => parent));
    fixture.enterCheckout(worktree.parent);
    fixture.checkouts = fixture.checkouts.filter((checkout) => checkout !== worktree);
    return runGit(fixture, `git worktree remove --force "$W/${worktree.name}"`);
  },
  'enter another checkout'(fixture, pick) {
    fixture.enterCheckout(
      pick(fixture.checkouts.filter((checkout) => checkout !== fixture.current)),
    );
    return true;
  },
  'git clean': (fixture) => runGit(fixture, 'git clean -qxdf'),
  async 'move the checkout'(fixture) {
    enterMainWorktree(fixture);
    const name = `moved-${fixture.nextId()}`;
    const moveCommand = `mv "$W/${fixture.current.name}" "$W/${name}"`;
    const isMoved = await runGit(fixture, `${moveCommand} && git -C "$W/${name}" worktree repair`);
    fixture.enterCheckout(Object.assign(fixture.current, { name }));
    return isMoved;
  },
  'cp -a': (fixture) => copyCheckout(fixture, '-a'),
  'cp -rL': (fixture) => copyCheckout(fixture, '-rL'),
};
