// The commands that work on a project, for the `commands` suite.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Extension } from './fixtures.ts';
import { assertSkillsListed } from './verify-results.ts';

/** A command line, and a check of its stdout and of the files that it wrote. */
export type BenchmarkStep = [command: string, isCorrect: StepCheck];
export type StepCheck = (stdout: string, directory: string) => unknown;

export const EXTENSION_NAME = 'kit-000';
export const SKILL_NAME = `${EXTENSION_NAME}-skill-000`;

const getSkillDirectory = (project: string, name: string) => join(project, '.claude/skills', name);

export const createExistsCheck =
  (path: string): StepCheck =>
  (_, directory) =>
    existsSync(join(directory, path));

export const negateCheck =
  (check: StepCheck): StepCheck =>
  (stdout, directory) =>
    !check(stdout, directory);

export const createHasSkillCheck = (name: string) =>
  createExistsCheck(`.claude/skills/${name}/SKILL.md`);

export const createSymlinkCheck =
  (name: string): StepCheck =>
  (_, project) =>
    lstatSync(getSkillDirectory(project, name)).isSymbolicLink();

export const createListCheck =
  (extensions: readonly Extension[]): StepCheck =>
  (stdout) => {
    assertSkillsListed(stdout, extensions);
    return true;
  };

/**
 * The steps of one round. A later step undoes each change, so that every round starts from the same
 * state.
 */
export function buildProjectSteps(extensions: Extension[], update: Extension): BenchmarkStep[] {
  const skillCount = extensions.flatMap(({ skills }) => Object.keys(skills)).length;
  const isUpdated: StepCheck = (_, project) =>
    readFileSync(join(getSkillDirectory(project, SKILL_NAME), 'SKILL.md'), 'utf8') ===
    update.skills[SKILL_NAME]?.['SKILL.md'];
  const isEjected: StepCheck = (_, project) =>
    readFileSync(join(project, 'skillyard.json'), 'utf8').includes('"ejected"');
  const [hasExtra, hasHook] = [
    createHasSkillCheck('extra-skill-000'),
    createExistsCheck('.git/hooks/post-checkout'),
  ];
  return [
    ['list', createListCheck(extensions)],
    ['list --json', createListCheck(extensions)],
    [`why ${SKILL_NAME}`, (stdout) => stdout.includes(`${EXTENSION_NAME}@1.0.0`)],
    ['check --json', (stdout) => JSON.parse(stdout).skills === skillCount],
    [`show ${SKILL_NAME}`, (stdout) => stdout.includes(`# ${SKILL_NAME}`)],
    ['prompt', createListCheck(extensions)],
    ['install', createHasSkillCheck(SKILL_NAME)],
    ['install --frozen', createHasSkillCheck(SKILL_NAME)],
    ['outdated', (stdout) => stdout.includes(update.version)],
    ['audit --json', (stdout) => JSON.parse(stdout).pins[0].status === 'ok'],
    ['update --yes', isUpdated],
    ['diff --json', (stdout) => JSON.parse(stdout).items.length === 20],
    ['undo', negateCheck(isUpdated)],
    ['add extra', hasExtra],
    ['remove extra', negateCheck(hasExtra)],
    ['add --local extra', hasExtra],
    ['remove --local extra', negateCheck(hasExtra)],
    [`remove ${SKILL_NAME}`, negateCheck(createHasSkillCheck(SKILL_NAME))],
    ['undo', createHasSkillCheck(SKILL_NAME)],
    [`disable ${SKILL_NAME}`, negateCheck(createHasSkillCheck(SKILL_NAME))],
    [`enable ${SKILL_NAME}`, createHasSkillCheck(SKILL_NAME)],
    [`resolve ${SKILL_NAME} --from ${EXTENSION_NAME} --as other`, createHasSkillCheck('other')],
    ['undo', negateCheck(createHasSkillCheck('other'))],
    [`eject ${SKILL_NAME}`, isEjected],
    ['undo', negateCheck(isEjected)],
    ['setup', hasHook],
    ['setup --off', negateCheck(hasHook)],
    ['cache prune', createHasSkillCheck(SKILL_NAME)],
    ['vendor', negateCheck(createSymlinkCheck(SKILL_NAME))],
    ['vendor --off', createSymlinkCheck(SKILL_NAME)],
    ['eject --all --yes', negateCheck(createSymlinkCheck(SKILL_NAME))],
    ['undo', createSymlinkCheck(SKILL_NAME)],
  ];
}
