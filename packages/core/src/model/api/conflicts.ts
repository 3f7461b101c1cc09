import type { Diagnostic } from '../../base/diagnostic.ts';
import type { ComponentKind } from '../kind.ts';
import type { ComponentInfo, Skill } from './skills.ts';

export type SkillLocation = Pick<Skill, 'origin' | 'scope' | 'path' | 'package'>;

export interface AgentView {
  name: string;
  /** The skills that the agent loads under this name. */
  loads: SkillLocation[];
  /** Whether `loads` contains only the winner. */
  loadsWinner: boolean;
  /** Why the agent loads another skill, or why its settings prevent it from loading any. */
  note?: string;
}

export interface Explanation {
  name: string;
  winner: Skill;
  shadowed: Skill[];
  /** The winner's editions for other agents. Absent if there are none. */
  editions?: Skill[];
  /** A Claude Code command of this name. */
  command?: Omit<SkillLocation, 'package'>;
  /** Skills of this name that a resolution excludes or renames. */
  setAside: Skill[];
  rule: 'only' | 'rank' | 'choice' | 'tie';
  reason: string;
  /** The dependency chain from the manifest's direct extension to the winner's extension. */
  via: string[];
  /** By agent id. */
  agents: Record<string, AgentView>;
  diagnostics: Diagnostic[];
}

/** The component that a name resolves to, and the reason. */
export interface ComponentExplanation {
  name: string;
  kind: ComponentKind;
  winner: ComponentInfo;
  shadowed: ComponentInfo[];
  reason: string;
  /** The dependency chain from the manifest's direct extension to the winner's extension. */
  via: string[];
  diagnostics: Diagnostic[];
}

interface CandidateActions {
  /** Whether a resolution for this candidate belongs in the global manifest. */
  isGlobal: boolean;
  /** The resolutions that `choose` accepts for this candidate. */
  can: Array<'use' | 'rename' | 'exclude'>;
}

export interface ConflictCandidate extends Skill, CandidateActions {}

export type ComponentConflict = Conflict<ComponentInfo & CandidateActions>;

/** A name that several different skills, or components of one kind, compete for. */
export interface Conflict<Candidate = ConflictCandidate> {
  name: string;
  /**
   * `tie`: unresolved, and fails `check`. `personal`: a personal skill shadows the project's skill
   * in some agents. `settled`: resolved by rank or by a resolution.
   */
  kind: 'tie' | 'personal' | 'settled';
  /** The winner first. */
  rivals: Candidate[];
}

/** `use` and `from` accept an extension name, or the directory of an unmanaged skill. */
export type ConflictResolution =
  | { use: string }
  | { from: string; as: string }
  | { from: string; exclude: true }
  | { forget: true };

/** The entry for one name in a manifest's `resolutions`. `choose` with `forget` removes it. */
export interface RecordedResolution {
  /** A skill's name, or a component's `kind:name`. */
  name: string;
  /** The origin that gets the name. */
  use?: string | undefined;
  /** The new name, by origin. */
  rename?: Record<string, string> | undefined;
  /** The excluded origins. */
  exclude?: string[] | undefined;
  /** The path of the manifest that contains the entry. */
  manifest: string;
  /** The `global` and `local` options with which `choose` targets that manifest. */
  isGlobal: boolean;
  isLocal: boolean;
}
