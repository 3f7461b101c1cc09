import type { TextComponent } from './plugin.ts';

/** One agent's target for one kind of component: see `ComponentTarget`. */
export interface ComponentRow<Kind = TextComponent['kind'] | 'mcp', Paths = string> {
  agent: string;
  kind: Kind;
  format: string;
  project: Paths;
  global: Paths;

  /** The row comes from a manifest or a host, and its `global` is relative to the home directory. */
  isDeclared?: boolean;
  /** Set if the agent has `copies`, whatever the format requires. */
  requiresCopy?: boolean;
  /** The row no longer applies, and is scanned only to remove its placements. */
  isFormer?: boolean;
}
