import type { ComponentItem } from '../item.ts';
import type { ServerRow, SettingsEntry } from '../server-settings.ts';

/** The classification of an entry in an agent's component directory. */
export type ComponentEntry =
  | { type: 'link'; target: string }
  | { type: 'copy'; source: string; fingerprint: string }
  // A copy that the user has edited becomes unmanaged.
  | { type: 'edited' | 'other' };

/** The content of the agents' component locations in one layer. */
export interface ComponentScan {
  /** By real path. */
  entries: ReadonlyMap<string, ComponentEntry>;
  unmanagedItems: readonly ComponentItem[];
  settings: readonly SettingsFile[];
  /** Present for a project. */
  pluginSettings?: SettingsText | undefined;
}

export interface SettingsText {
  /** A real path. */
  path: string;
  text: string | undefined;
  /** Why the file cannot be changed. */
  errorMessage?: string | undefined;
}

/** A file from which an agent reads its MCP servers. */
export interface SettingsFile extends SettingsText {
  row: ServerRow;
  /** Whether this is the file of `row` that the agent reads. */
  isInUse: boolean;
  /** The file's text, if it has git's conflict markers. `errorMessage` is set unless they resolve. */
  conflictedText?: string | undefined;
  /**
   * `text` with its merge conflict resolved, and without the managed entries of a format that was
   * formerly declared for this path.
   */
  baseText: string | undefined;
  entries: ReadonlyMap<string, SettingsEntry>;
}
