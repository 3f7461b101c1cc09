// Rules that compare the output of `list --json` with what agents would load.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readFileTree } from '../harness.ts';
import { METADATA_FILES, SKILL_DIRECTORIES } from './layout.ts';
import { findTokens, isSecret } from './tokens.ts';

/** Returns a skill's files by path, as an agent reads them. Copies omit ignored files. */
function readSkillFiles(directory) {
  const files = Object.entries(readFileTree(directory, { followsLinks: true })).filter(
    ([path, content]) =>
      content !== '/' && !METADATA_FILES.includes(path) && !findTokens(content).some(isSecret),
  );
  return Object.fromEntries(files);
}

/** Returns each skill in `directory`, with the name in its header. */
function loadSkills(fixture, { ownership, root }, directory) {
  return [...ownership.entries]
    .filter(([entry]) => dirname(entry) === directory)
    .filter(([entry]) => existsSync(fixture.getPath(`${entry}/SKILL.md`, root)))
    .map(([entry, entryClass]) => {
      const files = readSkillFiles(fixture.getPath(entry, root));
      return { entry, entryClass, files, name: /^name: (.+)$/m.exec(files['SKILL.md'])?.[1] };
    });
}

/** Whether a diagnostic recommends `install` in the project, as opposed to `install -g`. */
function reportsInstallDue({ code, message }) {
  if (message.includes('Run skillyard install -g.')) return false;
  return (
    ['not-installed', 'lockfile-outdated'].includes(code) || /Run skillyard install\./.test(message)
  );
}

/** Returns the rule that the `loadedSkills` of one name violate, if any. */
function compareSkill(listedSkill, loadedSkills) {
  if (!listedSkill) return 'agents load a skill that list lacks';
  // A disabled skill remains if it is unmanaged or vendored.
  const isPlaced = ({ entryClass }) => entryClass === 'placed';
  if (!listedSkill.enabled) return loadedSkills.some(isPlaced) && 'agents load a disabled skill';
  if (loadedSkills.length === 0)
    return listedSkill.scope === 'project' && 'agents lack a listed skill';
  const expectedFiles = readSkillFiles(dirname(listedSkill.path));
  const matchesList = ({ entry, files }) =>
    listedSkill.editions?.includes(entry) || isDeepStrictEqual(files, expectedFiles);
  return !loadedSkills.every(matchesList) && 'agents load other content than list names';
}

export function findListMismatches(fixture, snapshot, { skills, diagnostics }, hasRunInstall) {
  const installDiagnostic = diagnostics.find(reportsInstallDue);
  if (installDiagnostic)
    return hasRunInstall
      ? [{ rule: 'install is still due', detail: installDiagnostic.message }]
      : [];
  const isExplained = (name) =>
    diagnostics.some(({ message, path }) => new RegExp(`\\b${name}\\b`).test(`${message} ${path}`));
  // After `eject --all`, no pending command would install a skill that an agent lacks.
  const isManaged = fixture.lstat('skillyard.json') || fixture.lstat('.skillyard/current');
  const listedSkills = new Map(skills.map((skill) => [skill.name, skill]));
  return listSkillDirectories(fixture).flatMap((directory) => {
    const loadedSkills = Map.groupBy(loadSkills(fixture, snapshot, directory), ({ name }) => name);
    return [...new Set([...listedSkills.keys(), ...loadedSkills.keys()])].flatMap((name) => {
      const rule = compareSkill(listedSkills.get(name), loadedSkills.get(name) ?? []);
      const isExempt = isExplained(name) || (!isManaged && !loadedSkills.has(name));
      return rule && !isExempt ? [{ rule, detail: `${name}, in ${directory}` }] : [];
    });
  });
}

/** Returns the skill directories of the agents that the project has. */
export function listSkillDirectories(fixture) {
  return SKILL_DIRECTORIES.filter(
    (directory) => directory !== '.kiro/skills' || fixture.lstat('.kiro'),
  );
}
