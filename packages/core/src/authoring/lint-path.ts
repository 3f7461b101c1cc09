import { basename, dirname, join, resolve } from 'node:path';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import { resolveRealPath, tryStat } from '../base/files/disk.ts';
import { toPortablePath } from '../base/files/paths.ts';
import { findGitRoot } from '../base/git/repository.ts';
import { locateSkills } from '../bundle/skills/locate.ts';
import { findProject } from '../load/find-project.ts';
import type { LintPathOptions, LintReport } from '../model/api/authoring.ts';
import { isSkillFile } from '../model/skill-name.ts';
import { isInstalledCopy } from './find-skills.ts';
import { canFix, fixFindings } from './fix.ts';
import { lintTree, PACKAGE_FILE } from './lint.ts';
import { type DirectoryLintResult, lintDirectory } from './lint-directory.ts';
import { createNoSuchPathError, isTarballPath, readTarballFile, withTarballTree } from './pack.ts';
import { readPlugins, summarizeComponents } from './plugins.ts';
import type { Finding } from './rules.ts';

/** Checks a skill, a SKILL.md, a directory of skills, a project, an extension or its tarball. */
export async function lintPath(
  context: Context,
  path = '.',
  options: LintPathOptions = {},
): Promise<LintReport> {
  const target = resolve(context.cwd, path);
  const stats = tryStat(target);
  if (!stats) throw createNoSuchPathError(target);
  if (stats.isFile() && isTarballPath(target)) return lintTarball(target);
  if (stats.isFile() && !isSkillFile(basename(target)) && basename(target) !== PACKAGE_FILE) {
    throw new SkillyardError('no-skills', `${target} is neither a SKILL.md nor a tarball.`, {
      hint: 'Name the directory of the skill.',
    });
  }
  const root = resolveRealPath(stats.isFile() ? dirname(target) : target);
  const baseDirectory = (options.fromRepository && findGitRoot(root)) || context.cwd;
  const toReportPath = (relativePath: string) =>
    toPortablePath(baseDirectory, join(root, relativePath)) || '.';
  const allowedRoots = [root, findProject(context)?.root ?? root];
  function filterFixable(findings: Finding[]): Finding[] {
    if (isInstalledCopy(root)) return [];
    // A fix would treat both sides of a merge conflict as one document.
    const mergeFindings = findings.filter(({ code }) => code === 'unfinished-merge');
    const isMerged = (finding: Finding) => mergeFindings.every(({ path }) => path !== finding.path);
    return findings.filter((finding) => isMerged(finding) && canFix(finding, root, allowedRoots));
  }

  const initialResult = await lintDirectory(context, root);
  if (
    initialResult.skillCount + initialResult.components.length + initialResult.findings.length ===
      0 &&
    !initialResult.isPackage
  ) {
    throw new SkillyardError('no-skills', `There is no unmanaged SKILL.md or plugin in ${root}.`, {
      hint: 'Name the directory that contains your skills, or create one with `skillyard init --skill <name>`.',
    });
  }
  const fixedFindings = options.fix ? filterFixable(initialResult.findings) : [];
  const isChanged = fixedFindings.length > 0 && !options.dryRun;
  if (isChanged) fixFindings(fixedFindings, root);
  const result = isChanged ? await lintDirectory(context, root) : initialResult;
  return toLintReport(result, new Set(filterFixable(result.findings)), fixedFindings, toReportPath);
}

function lintTarball(path: string): LintReport {
  return withTarballTree(readTarballFile(path), (tree) =>
    toLintReport({
      skillCount: locateSkills(tree, false).skills.length,
      components: summarizeComponents(readPlugins(tree).plugins),
      findings: lintTree(tree),
    }),
  );
}

function toLintReport(
  { skillCount, components, findings }: Omit<DirectoryLintResult, 'isPackage'>,
  fixableFindings = new Set<Finding>(),
  fixed: Finding[] = [],
  formatPath = (path: string) => path,
): LintReport {
  const withReportPath = (finding: Finding) => ({ ...finding, path: formatPath(finding.path) });
  return {
    skills: skillCount,
    parts: components.map((component) => ({ ...component, file: formatPath(component.file) })),
    diagnostics: findings.map((finding) => ({
      ...withReportPath(finding),
      fixable: fixableFindings.has(finding),
    })),
    fixed: fixed.map(withReportPath),
  };
}
