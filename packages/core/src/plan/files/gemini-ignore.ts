import { join, sep } from 'node:path';
import { SHARED_SKILLS_DIRECTORY } from '../../agents/adapter.ts';
import { geminiAdapter } from '../../agents/adapters/gemini.ts';
import { getAgentSettingsDirectory } from '../../agents/directories.ts';
import { isUnder } from '../../base/files/paths.ts';
import { parseIgnoreFile } from '../../model/ignore-file.ts';
import { createGlobalLayer, STORE_NAME } from '../../model/layer.ts';
import { DEFAULT_FILE_MODE, type Operation } from '../../model/plan.ts';
import { type DerivedFilesInput, planIgnoreBlock } from './ignore-block.ts';

const PATTERNS = [
  '!/.agents/skills/*',
  '!/.gemini/skills/*',
  `!/${STORE_NAME}/`,
  `!/${STORE_NAME}/copies/`,
  `!/${STORE_NAME}/copies/**`,
];

/**
 * Lets Gemini CLI read a project's placements, if the project or the user has that agent
 * configured.
 */
export function planGeminiIgnore(input: DerivedFilesInput): Operation[] {
  const {
    workspace,
    plan: { layer, state, operations },
  } = input;
  const path = join(layer.root, '.geminiignore');
  const isConfigured = (directory: string) =>
    workspace.isDirectory(directory) !== undefined ||
    operations.some((operation) => operation.path.startsWith(directory + sep));
  const request = {
    path,
    title: 'Gemini CLI reads no file that git ignores, unless it is listed here',
    patterns: PATTERNS,
    // Gemini CLI reads an unmanaged skill in the shared directory without a placement.
    isNeeded:
      state.extensions.length > 0 ||
      Object.values(state.targets).some(
        (target) => !isUnder(`../${SHARED_SKILLS_DIRECTORY}`, target),
      ),
    mayCreate: [layer, createGlobalLayer(workspace)].some((candidateLayer) =>
      isConfigured(getAgentSettingsDirectory(geminiAdapter, candidateLayer, workspace)),
    ),
    purpose: 'let Gemini CLI read the installed skills',
  };
  if (workspace.readLinkTarget(path) !== join(STORE_NAME, 'geminiignore'))
    return planIgnoreBlock(input, request);

  // Version 0.2.0 symlinked the file to the store. Any user-written lines move to `path`.
  const storedPath = join(layer.store, 'geminiignore');
  const bytes = workspace.readBytes(storedPath);
  const content =
    bytes && parseIgnoreFile(bytes, () => PATTERNS).userContent.length > 0 ? bytes : undefined;
  const migratedWorkspace = {
    ...workspace,
    getLinkStats: () => content && workspace.getLinkStats(storedPath),
    readBytes: () => content,
  };
  const [update] = planIgnoreBlock({ ...input, workspace: migratedWorkspace }, request);
  return [
    { type: 'write', path, content, ...update, mode: DEFAULT_FILE_MODE, expectedText: undefined },
    { type: 'remove', path: storedPath },
  ];
}
