import type { Diagnostic } from '../../base/diagnostic.ts';

export interface AuditedPin {
  name: string;
  package: string;
  version: string;
  /** `changed`: the pinned version has a different digest. `unknown`: the registry request failed. */
  status: 'ok' | 'deprecated' | 'withdrawn' | 'gone' | 'changed' | 'unknown';
  reason?: string | undefined;
  /** When it was withdrawn. */
  time?: string | undefined;
  /** `folder` is the directory of a nested manifest. */
  folder?: string;
}

export interface AuditReport {
  /** False if any pin has a status other than `ok` or `deprecated`. */
  ok: boolean;
  pins: AuditedPin[];
  /** The extensions that are not from a registry. */
  skipped: string[];
}

export interface CheckReport {
  /** Whether no diagnostic is an error. */
  ok: boolean;
  skills: number;
  diagnostics: Diagnostic[];
}

export interface OutdatedExtension {
  name: string;
  /** The directory of the nested manifest that has the extension, if several manifests were covered. */
  package?: string;
  spec: string;
  current: string;
  /** The version that `update` would install. It equals `current` if only the content has changed. */
  wanted: string;
  /** The newest version, including outside the range. */
  latest: string;
  /** Whether `update` would change the pin. */
  isUpdatable: boolean;
}

export interface OutdatedReport {
  outdated: OutdatedExtension[];
  notes: string[];
  diagnostics: Diagnostic[];
}

export interface PruneReport {
  dryRun: boolean;
  /** The removed directories of the plugin cache, such as `acme/kit/1.2.0`. */
  removed: string[];
  bytes: number;
  inUse: number;
  /** The number of unused entries that are within the grace period. */
  recent: number;
}

import type { PlannedOperation } from './changes.ts';

export type HookAction = 'created' | 'extended' | 'wrapped' | 'restored' | 'removed';

export interface SetupReport {
  dryRun: boolean;
  changed: boolean;
  hooks: Array<{ path: string; action: HookAction }>;
  /** In a dry run, every path that would change. */
  operations?: PlannedOperation[];
  notes: string[];
}
