import type { FileTree } from '../../base/files/tree.ts';

/** Another tool's record of what it installed from one source. */
export interface InstallRecord {
  tool: string;
  /** The source, as an argument of `add` relative to the directory `from`. */
  source: string;
  from: string;
  /** The recorded ref of a git source. */
  ref?: string | undefined;
  /** Selects the recorded skills from the source's skills. */
  selectSkills(source: SourceSkillIndex): SourceSkill[];
  /** The name of the recorded skill. Absent if the record covers a complete package. */
  name?: string;
  /** The skill's directory in the source, if the tool recorded it. */
  directory?: string | undefined;
  /**
   * The directories and symlinks that the tool created in the agents' skill directories. Managed
   * placements replace them.
   */
  entries: string[];
  /** The tool's copy of a complete package. It is compared, and never modified. */
  privateCopy?: string | undefined;
  /** The `skills` CLI's hash of the files as it installed them. */
  recordedHash?: string | undefined;
}

/** A source's skills, indexed for constant-time lookup, since a project may have a record for each. */
export interface SourceSkillIndex {
  skills: SourceSkill[];
  byName: ReadonlyMap<string, SourceSkill>;
  byDirectory: ReadonlyMap<string, SourceSkill>;
}

/** A skill of a source, with its directory in that source. */
export interface SourceSkill {
  name: string;
  directory: string;
  /** Whether the skill is in a location that the source declares for skills. */
  isDeclared: boolean;
  files: FileTree;
}
