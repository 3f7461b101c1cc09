// In a vendored project, Skillyard never overwrites the user's content, however a merge is
// resolved.
import { appendFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commitAll, getGitStatus } from '../support/kit.ts';
import { buildPluginFiles, buildSubagentFiles } from '../support/plugin.ts';
import { createSandbox } from '../support/sandbox.ts';
import { buildSkillsInDirectory, buildSkillText } from '../support/skills.ts';

const DIRECTORIES = ['.agents/skills', '.claude/skills'];
const FILLER = 'One.\nTwo.\nThree.\nFour.\nFive.\n';
const getKitFiles = (word) => ({
  'skills/deploy/SKILL.md': buildSkillText('deploy', `Say ${word}.\n${FILLER}`),
});

/**
 * Creates a vendored project on `main`, with `changeMain` applied there and `changeBranch` on the
 * branch `changeBranch`.
 */
async function createBranches(changeMain, changeBranch) {
  const fixture = await createSandbox();
  const { project, registry } = fixture;
  registry.publish('kit', '1.0.0', getKitFiles('one'));
  await project.ok('add', 'kit');
  await project.ok('vendor');
  commitAll(project);
  project.git('checkout', '-qb', 'theirs');
  await changeBranch(fixture);
  commitAll(project);
  project.git('checkout', '-q', 'main');
  await changeMain(fixture);
  commitAll(project);
  return fixture;
}

const startConflict = (project, ...args) => expect(() => project.git(...args)).toThrow();

async function expectUpToDate(project) {
  expect((await project.json('install')).changed).toBe(false);
  commitAll(project);
  expect((await project.json('check')).ok).toBe(true);
}

const updateKit =
  (version) =>
  ({ project, registry }) => {
    registry.publish('kit', version, getKitFiles(version));
    return project.ok('update');
  };

function addReviewExtension({ project, registry }) {
  registry.publish('other', '1.0.0', {
    'skills/review/SKILL.md': buildSkillText('review', 'From the extension.'),
    ...buildSkillsInDirectory('skills', 'extra'),
  });
  return project.ok('add', 'other');
}

describe.each(DIRECTORIES)(
  "an unmanaged skill in %s that conflicts with an extension's skill",
  (parent) => {
    const unmanagedText = buildSkillText('review', 'By hand.');
    const writeReview =
      (isInstalled) =>
      async ({ project }) => {
        project.write({
          [`${parent}/review/SKILL.md`]: unmanagedText,
          [`${parent}/review/notes.md`]: 'Notes.\n',
        });
        if (isInstalled) await project.ok('install');
      };

    async function expectUnmanagedPrecedence(project) {
      await project.ok('install');
      for (const directory of DIRECTORIES) {
        expect(project.readVisibleSkills(directory).review).toBe(unmanagedText);
        expect(project.read(`${directory}/review/notes.md`)).toBe('Notes.\n');
      }
      expect((await project.json('list')).skills).toMatchObject([
        { name: 'deploy', origin: 'kit' },
        { name: 'extra', origin: 'other' },
        { name: 'review', origin: `${parent}/review` },
      ]);
      await expectUpToDate(project);
    }

    test.each([
      ['conflict markers', undefined, false],
      ['our side', '--ours', false],
      ['their side', '--theirs', false],
      ['our side, committed', '--ours', true],
      ['their side, committed', '--theirs', true],
    ])('is preserved and takes precedence, with a lockfile of %s', async (_, side, isCommitted) => {
      const { project } = await createBranches(writeReview(true), addReviewExtension);
      startConflict(project, 'merge', 'theirs');
      const conflictedPaths = (isCommitted ? DIRECTORIES : [parent]).map(
        (directory) => `${directory}/review/SKILL.md`,
      );
      project.git('checkout', '--ours', ...conflictedPaths);
      if (side) project.git('checkout', side, 'skillyard.lock');
      if (isCommitted) commitAll(project);
      await expectUnmanagedPrecedence(project);
    });

    test.each([false, true])(
      'is preserved if its author never ran install (committed: %s)',
      async (isCommitted) => {
        const { project } = await createBranches(writeReview(false), addReviewExtension);
        startConflict(project, 'merge', 'theirs');
        project.git('checkout', '--ours', `${parent}/review/SKILL.md`);
        if (isCommitted) commitAll(project);
        await project.failsCheck(['not-installed']);
        await expectUnmanagedPrecedence(project);
      },
    );

    test('is preserved if only its copy is kept', async () => {
      const { project } = await createBranches(writeReview(true), addReviewExtension);
      startConflict(project, 'merge', 'theirs');
      const copy = DIRECTORIES.find((directory) => directory !== parent);
      project.git('checkout', '--theirs', `${parent}/review/SKILL.md`);
      project.git('checkout', '--ours', `${copy}/review/SKILL.md`);
      project.remove(`${parent}/review/notes.md`);
      await project.ok('install');
      for (const directory of DIRECTORIES)
        expect(project.readVisibleSkills(directory).review).toBe(unmanagedText);
      await expectUpToDate(project);
    });

    test('is preserved in a rebase', async () => {
      const { project } = await createBranches(writeReview(true), addReviewExtension);
      startConflict(project, 'rebase', 'theirs');
      project.git('checkout', '--theirs', `${parent}/review/SKILL.md`);
      await expectUnmanagedPrecedence(project);
    });

    test('keeps its other files if the generated side is chosen', async () => {
      const { project } = await createBranches(writeReview(false), addReviewExtension);
      startConflict(project, 'merge', 'theirs');
      project.git('checkout', '--theirs', `${parent}/review/SKILL.md`);
      await project.ok('install');
      expect(project.readVisibleSkills(parent).review).toContain('From the extension.');
      expect(project.read(`${parent}/review/notes.md`)).toBe('Notes.\n');
      await project.failsCheck(['edited-skill']);
    });
  },
);

describe('an edit on one branch, merged with an update on the other', () => {
  const editDeploy =
    (isEjected) =>
    async ({ project }) => {
      appendFileSync(project.path('.agents/skills/deploy/SKILL.md'), 'Mine.\n');
      if (isEjected) await project.ok('eject', 'deploy');
    };

  test.each([undefined, '--ours', '--theirs'])(
    'is kept in an ejected skill (lockfile: %s)',
    async (side) => {
      const { project } = await createBranches(editDeploy(true), updateKit('1.1.0'));
      startConflict(project, 'merge', 'theirs');
      if (side) project.git('checkout', side, 'skillyard.lock');
      await project.ok('install');
      for (const directory of DIRECTORIES)
        expect(project.readVisibleSkills(directory).deploy).toMatch(/Say 1\.1\.0.*Mine/s);
      expect((await project.json('list')).skills[0].origin).toBe('.agents/skills/deploy');
      await expectUpToDate(project);
    },
  );

  test('is kept in a copy that was not ejected, which can then be ejected', async () => {
    const editAndAdd = async (fixture) => {
      await editDeploy(false)(fixture);
      await addReviewExtension(fixture);
    };
    const updateAndAdd = async (fixture) => {
      fixture.registry.publish('pair', '1.0.0', buildSkillsInDirectory('skills', 'pair'));
      await fixture.project.ok('add', 'pair');
      await updateKit('1.1.0')(fixture);
    };
    const { project } = await createBranches(editAndAdd, updateAndAdd);
    startConflict(project, 'merge', 'theirs');
    expect((await project.ok('install')).stderr).toContain('skillyard eject deploy');
    await project.ok('eject', 'deploy');
    expect(project.readVisibleSkills().deploy).toMatch(/Say 1\.1\.0.*Mine/s);
    await expectUpToDate(project);
  });
});

test('a line that is appended to a conflicted copy is kept, and the untouched copy is rewritten', async () => {
  const { project } = await createBranches(updateKit('1.2.0'), updateKit('1.1.0'));
  startConflict(project, 'merge', 'theirs');
  appendFileSync(project.path('.agents/skills/deploy/SKILL.md'), 'Typed.\n');
  await project.ok('update', 'kit');
  expect(project.readVisibleSkills('.agents/skills').deploy).toContain('Typed.');
  expect(project.readVisibleSkills().deploy).toBe(getKitFiles('1.2.0')['skills/deploy/SKILL.md']);
});

test("a copy that one branch has made the original is preserved, though the other's lockfile lists it", async () => {
  const fixture = await createBranches(
    async () => {},
    async ({ project }) => {
      project.write(buildSkillsInDirectory('.claude/skills', 'mine'));
      await project.ok('install');
    },
  );
  const { project } = fixture;
  project.git('merge', '-q', '--no-edit', 'theirs');
  project.git('checkout', '-q', 'theirs');
  await addReviewExtension(fixture);
  commitAll(project);
  project.git('checkout', '-q', 'main');
  const lockfile = project.readJson('skillyard.lock');
  delete lockfile.vendored.paths['.agents/skills/mine'];
  project.write({ 'skillyard.lock': `${JSON.stringify(lockfile, null, 2)}\n` });
  project.remove('.claude/skills/mine');
  await project.ok('install');
  commitAll(project);
  startConflict(project, 'merge', 'theirs');
  await project.ok('install');
  for (const directory of DIRECTORIES)
    expect(project.readVisibleSkills(directory).mine).toBe(buildSkillText('mine'));
  await expectUpToDate(project);
});

test('an unmanaged subagent is preserved and takes precedence over a vendored one', async () => {
  const path = '.claude/agents/checker.md';
  const unmanagedText = buildSkillText('checker', 'By hand.');
  const { project } = await createBranches(
    ({ project }) => project.write({ [path]: unmanagedText }),
    ({ project, registry }) => {
      registry.publish('tools', '1.0.0', buildPluginFiles('tools', buildSubagentFiles('checker')));
      return project.ok('add', 'tools');
    },
  );
  startConflict(project, 'merge', 'theirs');
  project.git('checkout', '--ours', path);
  await project.ok('install');
  await expectUpToDate(project);
  await project.ok('remove', 'tools');
  expect(project.read(path)).toBe(unmanagedText);
  expect(getGitStatus(project)).not.toContain(path);
});
