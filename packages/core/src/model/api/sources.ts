import type { Diagnostic } from '../../base/diagnostic.ts';
import type { Capabilities } from '../capabilities.ts';
import type { ComponentInfo, Skill } from './skills.ts';

/** A skill that `--skill` can select from a source. */
export interface AvailableSkill
  extends Pick<Skill, 'name' | 'description' | 'tokens' | 'manualOnly'> {
  powers: Capabilities;
  /** The other skills of the source that this skill's instructions appear to call. */
  needs: string[];
  /** Whether `add` selects the skill by default. */
  isDefault: boolean;
  /** The marketplace plugin that contains the skill. */
  plugin?: string;
}

export interface InfoOptions {
  /** Use the policy and the registry settings of the global layer instead of the project's. */
  global?: boolean | undefined;
  /** Inspect this plugin of a marketplace, even if it has an external source. */
  plugin?: string | undefined;
}

export interface AvailableComponent extends Pick<ComponentInfo, 'kind' | 'name' | 'description'> {
  plugin: string;
  powers: Capabilities;
}

/** What a source offers. */
export interface SourceInfo {
  /** The name that `add` would assign to the extension. */
  name: string;
  version: string;
  skills: AvailableSkill[];
  /** The components of the source's plugins. */
  parts: AvailableComponent[];
  /** The plugins of the source's marketplace. An external plugin has a `source`, and is not fetched. */
  plugins: Array<{ name: string; description: string; source?: string }>;
  /** The capabilities of the shared files, which are outside every skill's directory. */
  powers: Capabilities;
  /** The extension's dependencies, with their specs. */
  extensions: Record<string, string>;
  diagnostics: Diagnostic[];
}

/** An original file of a skill that is not installed. */
export interface AvailableFile {
  skill: AvailableSkill;
  /** From the skill's directory. */
  file: string;
  bytes: Buffer;
  diagnostics: Diagnostic[];
}
