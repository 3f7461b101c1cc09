import type { PublicOrigin } from '../mirror/origins.ts';
import type { VersionSummary } from '../packages/package-summaries.ts';
import type { PackageRecord, VersionRecord } from '../packages/records.ts';
import type { Links } from './site.ts';

/** The version that a page displays. */
export interface VersionPage {
  record: PackageRecord;
  version: VersionRecord;
  summary: VersionSummary;
  origin: PublicOrigin | undefined;
  links: Links;
  /** The registry's base URL. */
  baseUrl: string;
  needsToken: boolean;
}
