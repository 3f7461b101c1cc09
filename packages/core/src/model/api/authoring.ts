import type { Diagnostic } from '../../base/diagnostic.ts';
import type { ComponentKind } from '../kind.ts';
import type { SkillFile } from './skills.ts';

export interface InitOptions {
  /** Create one skill instead of an extension. Implied if the parent directory is named `skills`. */
  skill?: boolean | undefined;
  /** Create the skill in the user's global skills directory. */
  global?: boolean | undefined;
  /** The package name. Defaults to the directory name. */
  name?: string | undefined;
  description?: string | undefined;
  dryRun?: boolean | undefined;
}

export interface Scaffold {
  kind: 'extension' | 'skill';
  name: string;
  folder: string;
  /** The paths of the created files, relative to the scaffolded directory. */
  files: string[];
  dryRun: boolean;
}

/** A component as `lint`, `pack` and `publish` report it. */
export interface AuthoredComponent {
  kind: ComponentKind;
  name: string;
  /** The file that declares the component. */
  file: string;
  /** The raw commands that it executes and URLs that it requests. */
  runs: string[];
}

export interface LintPathOptions {
  fix?: boolean | undefined;
  dryRun?: boolean | undefined;
  /** Make paths relative to the git repository root, as code scanning services expect. */
  fromRepository?: boolean | undefined;
}

export interface LintFinding extends Diagnostic {
  path: string;
  line: number;
  /** Advice on how to fix it. */
  fix: string;
}

export interface LintReport {
  /** The number of skills checked. */
  skills: number;
  parts: AuthoredComponent[];
  /** Paths are relative to the working directory, or to the tarball root. */
  diagnostics: Array<LintFinding & { fixable: boolean }>;
  /** The findings that were fixed, or that a dry run would fix. */
  fixed: LintFinding[];
}

/** What a tarball holds. */
export interface PackSummary {
  name: string;
  version: string;
  /** The file name that `npm pack` would use. */
  filename: string;
  size: number;
  integrity: string;
  skills: Array<{ name: string; description: string }>;
  parts: AuthoredComponent[];
  files: SkillFile[];
  /** The lifecycle scripts that npm would have run before packing. */
  skippedScripts: string[];
  /** Warnings only: an error prevents packing. */
  diagnostics: LintFinding[];
}

export interface PackReport extends PackSummary {
  /** The tarball's output path. */
  path: string;
}

export interface DestinationOptions {
  registry?: string | undefined;
  tag?: string | undefined;
  access?: string | undefined;
}

export interface PublishOptions extends DestinationOptions {
  otp?: string | undefined;
  /** `true` is rejected. `false` overrides `publishConfig` and the npm config. */
  provenance?: boolean | undefined;
  /** Performs every step that needs no network request. */
  dryRun?: boolean | undefined;
  /** Called when the registry requires a one-time password. */
  askOtp?: (() => Promise<string | undefined>) | undefined;
}

export interface PublishResult extends PackSummary {
  registry: string;
  tag: string;
  access: 'public' | 'restricted' | null;
  dryRun: boolean;
  /**
   * The registry's notice, if it accepted the version but does not serve it yet, for example
   * pending review.
   */
  pending?: string | undefined;
}

export interface WorkspaceReport {
  /** In upload order. */
  published: PublishResult[];
  skipped: Array<{ name: string; version: string; reason: 'published' | 'private' }>;
}

export interface SearchHit {
  /** The skill name, or null if the registry can only search packages. */
  name: string | null;
  description: string;
  extension: { name: string; version: string };
  registry: string;
}

export interface SearchResult {
  /** The total hit count of all registries. `results` contains the top-ranked hits. */
  total: number;
  results: SearchHit[];
  /** One error for each registry whose request failed. */
  diagnostics: Diagnostic[];
}
