import type { Diagnostic } from '../../base/diagnostic.ts';

/** One `[[skills.config]]` entry. It names a skill, or the path of a SKILL.md. */
export interface CodexRule {
  name: string | undefined;
  path: string | undefined;
  /** The current real path of `path`. Codex compares real paths. */
  realPath: string | undefined;
  enabled: boolean;
}

/** The user's config.toml, the only file from which Codex reads `[[skills.config]]` entries. */
export interface CodexConfig {
  file: string;
  text: string;
  rules: CodexRule[];
  isWritable?: boolean;
  diagnostic?: Diagnostic;
}

/** The `skillOverrides` of one Claude Code settings file, keyed by the name of a skill's directory. */
export interface SkillOverrides {
  file: string;
  overrides?: unknown;
  diagnostic?: Diagnostic;
}
