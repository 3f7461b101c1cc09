import type { Key } from 'node:readline';
import { getColumns, getRows, Prompt } from '@clack/core';
import { formatCount, getOwnProperty } from '@skillyard/core/base';
import type { AvailableSkill, PickRequest } from '@skillyard/core/commands';
import type { Invocation } from '../command.ts';
import { promptForSelection, promptOutput, unwrapPromptResult } from '../prompts.ts';
import { hasColor, renderStyles } from '../terminal.ts';
import { describeTokenCost, fitToWidth, formatCapabilityKinds } from '../views/available-skills.ts';
import { getPageSize, renderFrame } from './frame.ts';
import { PickerState } from './list.ts';

const MAX_DEPENDENCY_LINES = 10;

const getScreenSize = () => ({ columns: getColumns(promptOutput), rows: getRows(promptOutput) });

class Picker extends Prompt<undefined> {
  constructor(request: PickRequest, list: PickerState, hasColorOutput: boolean) {
    super(
      {
        output: promptOutput,
        validate: () =>
          list.selectedSkills.size > 0 ? undefined : 'Pick with Space, or select all with Ctrl+A.',
        render() {
          if (this.state === 'cancel') return 'Nothing was picked.';
          if (this.state === 'submit')
            return `Picked ${formatCount(list.selectedSkills.size, 'skill')}, ${describeTokenCost([...list.selectedSkills])}.`;
          return renderStyles(
            renderFrame(request, list, getScreenSize(), this.state === 'error' ? this.error : ''),
            hasColorOutput,
          );
        },
      },
      false,
    );
    this.on('key', (character, key) => {
      if (key.ctrl && key.name === 'd') this.state = 'cancel';
      else handleKeyPress(list, character, key);
    });
  }
}

function handleKeyPress(
  list: PickerState,
  character: string | undefined,
  { name, ctrl, meta }: Key,
): void {
  const rowsPerPage = getPageSize(getScreenSize());
  const offsetsByKey = {
    up: -1,
    down: 1,
    pageup: -rowsPerPage,
    pagedown: rowsPerPage,
    home: -Infinity,
    end: Infinity,
  };
  const offset = getOwnProperty(offsetsByKey, name ?? '');
  if (offset) list.moveCursor(offset);
  else if (name === 'space' || name === 'tab') list.toggleRow();
  else if (name === 'backspace') list.search([...list.query].slice(0, -1).join(''));
  else if (ctrl && name === 'a') list.toggleVisibleRows();
  else if (ctrl && name === 'u') list.search('');
  else if (character && !meta && !/\p{Cc}/u.test(character)) list.search(list.query + character);
}

/** Prompts for the skills to select, then asks whether to add their dependencies. */
export async function pickSkills(
  request: PickRequest,
  { terminal, context }: Invocation<object>,
): Promise<string[]> {
  const list = new PickerState(request.skills);
  terminal.progress('');
  await unwrapPromptResult(new Picker(request, list, hasColor(context.env, true)).prompt());
  const dependencies = findDependencies(list.selectedSkills, request.skills);
  const names = [...list.selectedSkills].map(({ name }) => name);
  if (dependencies.size === 0) return names;
  const lines = [...dependencies]
    .slice(0, MAX_DEPENDENCY_LINES)
    .map(([{ name, powers }, caller]) => {
      const kinds = formatCapabilityKinds(powers);
      return `  ${fitToWidth(`${caller.name} calls ${name}${kinds && ` [${kinds}]`}`, getScreenSize().columns - 3)}`;
    });
  if (dependencies.size > MAX_DEPENDENCY_LINES)
    lines.push(`  and ${dependencies.size - MAX_DEPENDENCY_LINES} more`);
  terminal.err(lines.join('\n'));
  const extraNames = await promptForSelection(
    `Add the ${dependencies.size > 1 ? `${dependencies.size} called skills` : 'called skill'} too?`,
    [
      [
        `Yes, for ${describeTokenCost([...dependencies.keys()])}`,
        [...dependencies.keys()].map(({ name }) => name),
      ],
      ['No, only what I picked', []],
    ],
  );
  return [...names, ...(extraNames ?? [])];
}

/** Maps each direct or transitive dependency of `selectedSkills` to its first caller. */
function findDependencies(
  selectedSkills: ReadonlySet<AvailableSkill>,
  availableSkills: readonly AvailableSkill[],
) {
  const byName = new Map(availableSkills.map((skill) => [skill.name, skill]));
  const callers = new Map<AvailableSkill, AvailableSkill>();
  const visitedSkills = new Set(selectedSkills);
  for (const caller of visitedSkills) {
    for (const skill of caller.needs.flatMap((name) => byName.get(name) ?? [])) {
      if (!visitedSkills.has(skill)) callers.set(skill, caller);
      visitedSkills.add(skill);
    }
  }
  return callers;
}
