// The `--json` outputs that the CLI builds itself. The others are declared in core's model/api/.

import type { SearchHit, SearchResult } from '@skillyard/core/authoring';
import type { Diagnostic } from '@skillyard/core/base';
import type {
  AvailableSkill,
  ChangeReport,
  ComponentConflict,
  Conflict,
} from '@skillyard/core/commands';
import type { LoadedSkill, Prompt } from '@skillyard/core/runtime';

export interface PromptOutput extends Prompt {
  diagnostics: Diagnostic[];
}

/** `resolve` without a resolution flag. */
export interface ConflictsOutput {
  conflicts: Array<Conflict | ComponentConflict>;
}

export interface SearchOutput extends SearchResult {
  /** `install` is the command line that adds the hit. */
  results: Array<SearchHit & { install: string }>;
}

export interface ServeOutput {
  url: string;
  page: string;
  token: string | undefined;
}

/** `setup --run`. `installed` is null if there is no change to report. */
export interface SetupRunOutput {
  installed: ChangeReport | null;
}

export interface ShowSkillOutput extends LoadedSkill {
  content: string;
}

/** `diagnostics` and the other fields of `AvailableSkill` are present only with `--from`. */
export interface ShowFileOutput extends Partial<AvailableSkill> {
  diagnostics: Diagnostic[] | undefined;
  name: string;
  file: string;
  encoding: 'base64' | 'utf8';
  content: string;
}
