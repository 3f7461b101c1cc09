import type { ItemKind } from '../kind.ts';
import type { SkillChange } from './changes.ts';
import type { TokenCounts } from './skills.ts';

/** An extension whose pin differs. */
export interface PinChange {
  name: string;
  /** Set for a pin of a nested manifest. */
  package?: string;
  /** Null when it is new. */
  from: string | null;
  /** Null when it is removed. */
  to: string | null;
  /** Set if the extension is new, or its source has changed. */
  source?: string | undefined;
  /** The commits between two git pins, newest first. For a subdirectory, those that modify it. */
  commits?: Array<{ id: string; subject: string }> | undefined;
  /** Whether the pin moves backwards, in which case `commits` are those that it loses. */
  isRollback?: boolean | undefined;
  /** Whether `commits` reaches a common ancestor of the two pins. */
  isComplete?: boolean | undefined;
  compareUrl?: string | undefined;
}

export interface ItemChange extends SkillChange {
  /** `files` are an extension's files outside its skills; `copy` is an edited vendored path. */
  kind: ItemKind | 'files' | 'copy';
  origin: string;
  /** Set for an item of a subdirectory. */
  package?: string;
  /** The previous origin, if the name belonged to another extension or directory. */
  formerOrigin?: string;
  /** Present for a skill. */
  tokens?: { from: TokenCounts | null; to: TokenCounts | null };
  /** A unified diff. Empty where only a shared file changed, or the files could not be read. */
  diff: string;
}

/** Where an agent reads one kind of component. In the home directory, `global` overrides the path. */
export type AgentTarget<PathKey extends string> = Record<PathKey | 'format', string> & {
  global?: string | undefined;
};

/** An element of the manifest's `agents`. */
export type AgentEntry =
  | string
  | {
      id: string;
      project?: string | undefined;
      global?: string | undefined;
      copies?: boolean | undefined;
      subagents?: AgentTarget<'directory'> | undefined;
      commands?: AgentTarget<'directory'> | undefined;
      mcp?: AgentTarget<'file'> | undefined;
    };

export interface DiffReport {
  ref: string;
  commit: string;
  /** Whether the content that agents get has changed. A pin can change without changing it. */
  changed: boolean;
  extensions: PinChange[];
  items: ItemChange[];
  /** Set if the manifest's `agents` differ. */
  agents?: Record<'from' | 'to', AgentEntry[]> | undefined;
  /** The tokens that the names and descriptions of this directory's skills add to every prompt. */
  tokens: { from: number; to: number };
  /** Describes the content that could not be fully compared. */
  warnings: string[];
}
