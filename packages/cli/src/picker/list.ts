import type { AvailableSkill } from '@skillyard/core/commands';
import { groupSkills } from '../views/available-skills.ts';

/** A list row: one skill, or a heading that represents the visible skills of its group. */
export interface PickerRow {
  heading?: string;
  skills: AvailableSkill[];
}

/** The picker's state, independent of the terminal. */
export class PickerState {
  readonly selectedSkills = new Set<AvailableSkill>();
  query = '';
  rows: PickerRow[] = [];
  cursor = 0;
  readonly #groups: Array<[heading: string, skills: AvailableSkill[]]>;
  readonly #searchTexts: Map<AvailableSkill, string>;

  constructor(skills: readonly AvailableSkill[]) {
    this.#groups = groupSkills(skills);
    this.#searchTexts = new Map(
      skills.map((skill) => [
        skill,
        `${skill.name} ${skill.name.replaceAll('-', '')} ${skill.plugin ?? ''} ${skill.description}`.toLowerCase(),
      ]),
    );
    this.search('');
  }

  search(query: string): void {
    const text = query.toLowerCase();
    this.query = query;
    this.rows = this.#groups.flatMap(([heading, groupedSkills]) => {
      const skills = groupedSkills.filter((skill) => this.#searchTexts.get(skill)?.includes(text));
      const rows = skills.map((skill): PickerRow => ({ skills: [skill] }));
      return heading && skills.length > 0 ? [{ heading, skills }, ...rows] : rows;
    });
    // Prefer a match in the skill name to an earlier match in a description.
    const findRowIndex = (matches: (name: string) => boolean) =>
      this.rows.findIndex(
        ({ heading, skills: [skill] }) => !heading && skill && matches(skill.name),
      );
    const matchIndexes = [
      findRowIndex((name) => name === text),
      findRowIndex((name) => name.includes(text)),
      findRowIndex(() => true),
    ];
    this.cursor = text === '' ? 0 : (matchIndexes.find((index) => index >= 0) ?? 0);
  }

  moveCursor(offset: number): void {
    this.cursor = Math.max(0, Math.min(this.rows.length - 1, this.cursor + offset));
  }

  toggleRow(): void {
    this.#toggle(this.rows[this.cursor]?.skills ?? []);
  }

  /** Toggles all visible skills except non-default ones, which must be selected by name. */
  toggleVisibleRows(): void {
    this.#toggle(
      this.rows
        .flatMap(({ heading, skills }) => (heading ? [] : skills))
        .filter((skill) => skill.isDefault),
    );
  }

  #toggle(skills: readonly AvailableSkill[]): void {
    const isAllSelected = skills.every((skill) => this.selectedSkills.has(skill));
    for (const skill of skills) this.selectedSkills[isAllSelected ? 'delete' : 'add'](skill);
  }
}
