import { getField, getStringField, isJsonEqual, isRecord } from '../base/collections.ts';
import { createMemoryBlob, readBlob } from '../base/files/blob.ts';
import type { FileTree } from '../base/files/tree.ts';
import { AGENT_PLUGIN_FILE } from '../bundle/formats/agent-plugins.ts';
import { decodeText } from '../kinds/skill/parse.ts';
import { type DataPath, jsonFormat } from '../model/syntax/data-file.ts';
import { DEPENDENCY_KEYS } from '../network/node-packages.ts';
import { isWorkspaceRange } from '../sources/spec.ts';
import { PACKAGE_FILE } from './lint.ts';
import { readDeclaredVersions } from './lint-plugins.ts';
import { getPackageLintSettings, type LintSettings } from './lint-settings.ts';
import { readWorkspaceVersions, toPublishedRange } from './workspace.ts';

/**
 * Makes a tarball's manifests independent of the author's repository. Includes the project's lint
 * settings, so that a registry lints the package as `pack` did.
 */
export function completeManifests(
  tree: FileTree,
  { root, packageJson }: { root: string; packageJson: Record<string, unknown> },
  settings: LintSettings,
): FileTree {
  const completedTree = new Map(tree);
  function setJsonValue(path: string, keys: DataPath, value: unknown): void {
    const file = completedTree.get(path);
    if (!file) return;
    const text = jsonFormat.set(decodeText(readBlob(file)), keys, value);
    completedTree.set(path, { ...file, ...createMemoryBlob(Buffer.from(text)) });
  }

  let versions: Map<string, string> | undefined;
  for (const keys of [['skillyard', 'extensions'], ...DEPENDENCY_KEYS.map((key) => [key])]) {
    const dependencies = keys.reduce<unknown>(getField, packageJson);
    for (const [name, dependency] of Object.entries(isRecord(dependencies) ? dependencies : {})) {
      const spec =
        typeof dependency === 'string' ? dependency : getStringField(dependency, 'source');
      if (!spec || !isWorkspaceRange(spec)) continue;
      versions ??= readWorkspaceVersions(root);
      const range = toPublishedRange(name, spec, versions);
      if (range)
        setJsonValue(
          PACKAGE_FILE,
          [...keys, name, ...(spec === dependency ? [] : ['source'])],
          range,
        );
    }
  }
  if (!isJsonEqual(settings, getPackageLintSettings(packageJson))) {
    if (isRecord(packageJson.skillyard))
      setJsonValue(PACKAGE_FILE, ['skillyard', 'lint'], settings);
    else setJsonValue(PACKAGE_FILE, ['skillyard'], { lint: settings });
  }
  const version = getStringField(packageJson, 'version');
  for (const { path, declaredVersion } of readDeclaredVersions(tree)) {
    const needsUpdate =
      declaredVersion === undefined ? path === AGENT_PLUGIN_FILE : declaredVersion !== version;
    if (version && needsUpdate) setJsonValue(path, ['version'], version);
  }
  return completedTree;
}
