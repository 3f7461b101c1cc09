import { maskCredentials, SkillyardError } from '../../base/errors.ts';
import { formatCount, formatTruncatedList } from '../../base/format.ts';
import { formatAddCommand, formatPluginFlag } from '../../install/add-command.ts';
import type { Change } from '../../install/open.ts';
import type { SolvedRequest } from '../../install/request.ts';
import { createSelectionMatcher } from '../../model/extension.ts';
import type { Layer } from '../../model/layer.ts';
import type { ResolvedExtension } from '../../model/resolved-extension.ts';
import { SelectionError } from '../../solve/select.ts';
import { describeMissingCalls, listNamesAfterRequest } from '../missing-calls.ts';

/**
 * Returns a handler that rethrows a `SelectionError` with the command that selects the remaining
 * skills.
 */
export function createSelectionErrorHandler(
  sourcesByExtension: ReadonlyMap<string, string>,
  layer: Layer,
) {
  return (error: unknown): never => {
    if (!(error instanceof SelectionError)) throw error;
    const { code, message, details, extension, installableSkills } = error;
    const source = sourcesByExtension.get(extension);
    if (!source || installableSkills.length === 0) throw error;
    throw new SkillyardError(code, message, {
      details,
      hint: `Nothing was installed. Report it to the author, or install the other skills with: ${formatAddCommand(source, layer, `--skill ${installableSkills.join(',')}`)}`,
    });
  };
}

const formatNames = (items: ReadonlyArray<{ name: string }>) =>
  formatTruncatedList(items.map(({ name }) => name));

/** Describes the skills and components of `source` that were not installed. */
export async function describeUnselected(
  change: Change,
  request: SolvedRequest,
  { extension, getContents, openBundle }: ResolvedExtension,
  source: string,
): Promise<string[]> {
  const { layer } = change.target;
  const { name, only, plugin } = extension;
  const { skills, rejectedSkills = [], componentKinds, plugins, isPlugin } = await getContents();
  const formatCommand = (flags: string) =>
    formatAddCommand(maskCredentials(source), layer, formatPluginFlag(plugin) + flags);
  let componentHint = 'which are installed only with a plugin. This source is not a plugin.';
  if (plugins)
    componentHint = `which are installed with complete plugins: ${formatCommand('--plugin <name>')}. It has ${formatTruncatedList(plugins)}.`;
  else if (isPlugin) componentHint = 'which are installed if you add it without --skill.';
  const isSelected = createSelectionMatcher(only);
  const unselectedSkills = skills.filter((skill) => !isSelected(skill));
  const installedNames = unselectedSkills.length > 0 && listNamesAfterRequest(change, request);
  const sentences = [
    ...(installedNames
      ? describeMissingCalls(
          await openBundle(),
          extension.skills,
          (skillName) => !installedNames.has(skillName),
          formatCommand,
        )
      : []),
    unselectedSkills.length > 0 &&
      `${name} has ${formatCount(unselectedSkills.length, 'more skill')} (${formatNames(unselectedSkills)}). Add any with: ${formatCommand('--skill <name>')}`,
    rejectedSkills.length > 0 &&
      `${name} has ${formatCount(rejectedSkills.length, 'skill')} that cannot be installed (${formatNames(rejectedSkills)}): ${rejectedSkills[0]?.message}`,
    componentKinds &&
      `${name} also has ${new Intl.ListFormat('en-GB').format(componentKinds)}, ${componentHint}`,
  ];
  return sentences.filter((sentence) => typeof sentence === 'string');
}
