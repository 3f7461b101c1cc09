import { join } from 'node:path';
import { getField, getOwnProperty, isRecord } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { tryCatch, tryOrUndefined } from '../base/errors.ts';
import { readJsonFile } from '../base/files/json-file.ts';
import { isInside, listSelfAndAncestors } from '../base/files/paths.ts';
import { findGitRoot } from '../base/git/repository.ts';
import { findProject } from '../load/find-project.ts';
import { readManifestFile } from '../load/manifest-file.ts';
import { parseManifest } from '../model/manifest.ts';
import { createFinding, type Finding, isRule, RULES } from './rules.ts';
import { findWorkspace } from './workspace.ts';

/** The unvalidated level of each rule. */
export type LintSettings = Record<string, unknown>;

export function getPackageLintSettings(packageJson: unknown): LintSettings {
  const settings = getField(getField(packageJson, 'skillyard'), 'lint');
  return isRecord(settings) ? settings : {};
}

/**
 * Merges the settings of `root` and its ancestors in the project. For each rule, the nearest
 * setting takes precedence.
 */
export function readLintSettings(context: Context, root: string): LintSettings {
  const topDirectory =
    findGitRoot(root) ??
    findWorkspace(root)?.root ??
    findProject({ ...context, cwd: root })?.root ??
    root;
  let settings: LintSettings = {};
  for (const directory of listSelfAndAncestors(root)) {
    if (!isInside(topDirectory, directory)) break;
    // An invalid manifest without lint settings is ignored here; other commands report it.
    const file = tryOrUndefined(() => readManifestFile(directory));
    const isStandaloneManifest =
      file && /\blint"?\s*:/.test(file.text ?? '') && !file.path.endsWith('package.json');
    const packageSettings = getPackageLintSettings(
      tryCatch(() => readJsonFile(join(directory, 'package.json'))),
    );
    settings = {
      ...(isStandaloneManifest && parseManifest(file).lint),
      ...packageSettings,
      ...settings,
    };
  }
  return settings;
}

function validateSetting(rule: string, level: unknown): string | undefined {
  if (!isRule(rule)) return 'is no rule';
  if (level !== 'off' && level !== 'warning' && level !== 'error') return 'has no valid level';
  return RULES[rule].isMandatory && level !== 'error' ? 'is always an error' : undefined;
}

/** Applies the configured level to each finding. Invalid settings are reported at `path`. */
export function applyLintSettings(
  findings: readonly Finding[],
  settings: LintSettings,
  path: string,
): Finding[] {
  const settingFindings = Object.entries(settings).flatMap(([rule, level]) => {
    const problem = validateSetting(rule, level);
    return problem ? createFinding('lint-setting', `In "lint", "${rule}" ${problem}.`, path) : [];
  });
  return [...findings.filter(({ code }) => code !== 'lint-setting'), ...settingFindings].flatMap(
    (result) => {
      const level = getOwnProperty(settings, result.code);
      if (validateSetting(result.code, level)) return result;
      return level === 'off' ? [] : { ...result, severity: level as Finding['severity'] };
    },
  );
}
