import { dirname, join, resolve } from 'node:path';
import { getField, getStringField, isRecord } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { createWarning, type Diagnostic } from '../base/diagnostic.ts';
import { getErrorMessage } from '../base/errors.ts';
import { readText, resolveRealPath } from '../base/files/disk.ts';
import { isInside } from '../base/files/paths.ts';
import type { Stat } from '../base/files/stat-cache.ts';
import type { SkillItem } from '../model/item.ts';
import { createGlobalLayer, type Layer } from '../model/layer.ts';
import { PLUGIN_FILE, parsePathPatterns } from '../model/plugin.ts';
import { SKILL_FILE } from '../model/skill-name.ts';
import { scanRoots } from './scan.ts';

/**
 * Reads the skills of the plugins that Claude Code has installed and enabled, without writing. Its
 * cache retains old versions, so its records determine the current directory.
 */
export function readClaudePlugins(context: Context, project: Layer | undefined, stat: Stat) {
  const { home, env } = context;
  const layer = createGlobalLayer(context);
  const diagnostics: Diagnostic[] = [];
  function readObjectField(path: string, key: string): Record<string, unknown> {
    const value = readJsonField(path, key);
    return isRecord(value) ? value : {};
  }
  function readJsonField(path: string, key: string): unknown {
    try {
      return stat(path) && getField(JSON.parse(readText(path)?.trimStart() ?? ''), key);
    } catch (error) {
      diagnostics.push(
        createWarning(
          'unreadable-plugins',
          `This file cannot be read: ${getErrorMessage(error)}`,
          path,
        ),
      );
      return undefined;
    }
  }

  const claudeDirectory = env.CLAUDE_CONFIG_DIR || join(home, '.claude');
  const pluginsDirectory = env.CLAUDE_CODE_PLUGIN_CACHE_DIR || join(claudeDirectory, 'plugins');
  const projectSettingsPaths = project
    ? ['settings.json', 'settings.local.json'].map((name) => join(project.root, '.claude', name))
    : [];
  const settingsPaths = [join(claudeDirectory, 'settings.json'), ...projectSettingsPaths];
  const enabledStates = Object.assign(
    {},
    ...settingsPaths.map((path) => readObjectField(path, 'enabledPlugins')),
  );
  const installedPlugins = Object.entries(
    readObjectField(join(pluginsDirectory, 'installed_plugins.json'), 'plugins'),
  );

  const skills = installedPlugins.flatMap(([name, records]): SkillItem[] => {
    const getProjectPath = (record: unknown) => getStringField(record, 'projectPath');
    const candidateRecords: unknown[] = enabledStates[name] === true ? [records].flat() : [];
    const record =
      candidateRecords.find(
        (candidate) =>
          getProjectPath(candidate) &&
          resolveRealPath(getProjectPath(candidate) ?? '') === project?.root,
      ) ?? candidateRecords.find((candidate) => !getProjectPath(candidate));
    const installPath = getStringField(record, 'installPath');
    if (!installPath || stat(join(installPath, '.orphaned_at'))) return [];

    // A declared path is a skills directory, or a single skill, which is found by scanning its
    // parent.
    const declaredPaths = parsePathPatterns(readJsonField(join(installPath, PLUGIN_FILE), 'skills'))
      .map((path) => resolve(installPath, path))
      .filter((path) => isInside(installPath, path));
    const isSkill = (path: string) => stat(join(path, SKILL_FILE)) !== undefined;
    const directories = [join(installPath, 'skills'), ...declaredPaths];
    const roots = new Set(directories.map((path) => (isSkill(path) ? dirname(path) : path)));
    const scan = scanRoots([...roots], { layer, plugin: name, stores: [], stat });
    const isLoaded = (path: string) =>
      declaredPaths.length === 0 ||
      directories.some(
        (skillsDirectory) => skillsDirectory === path || skillsDirectory === dirname(path),
      );
    diagnostics.push(
      ...scan.diagnostics.filter(({ path = '' }) =>
        directories.some((skillsDirectory) => isInside(skillsDirectory, path)),
      ),
    );
    const extension = { name, version: getStringField(record, 'version') ?? 'unknown', via: [] };
    return scan.skills
      .filter(({ directory }) => isLoaded(directory))
      .map((skill) => ({ ...skill, boundaryDirectory: installPath, extension }));
  });
  return { skills, diagnostics };
}
