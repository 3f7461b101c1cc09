import type { Generated, Kysely } from 'kysely';

/** Times are ISO strings and structures are JSON strings, which both databases return unchanged. */
export interface Tables {
  /** One row. Every package change replaces `revision`; a withdrawal also replaces `erasure`. */
  state: { id: number; migration: number; revision: string; erasure: Generated<string> };
  /** One row. Every permission change replaces `revision`. */
  access_state: { id: number; revision: string };
  packages: {
    id: number;
    name: string;
    /** `@acme`, or empty. */
    scope: string;
    /** The registry's revision at this package's last change. */
    revision: string;
    /** The version that search and the catalog show: the one tagged `latest`. Empty if none is left. */
    listed: string;
    tags: string;
    owners: string;
    /** 1 where reading it needs a token on a public registry too. */
    restricted: number;
    /** The `INDEX_FORMAT` with which its search entries were built. */
    index_format: Generated<number>;
    created: string;
    modified: string;
  };
  versions: {
    package_id: number;
    version: string;
    integrity: string;
    shasum: string;
    size: number;
    /** Null where an operator imported it. */
    publisher: string | null;
    published: string;
    deprecated: string | null;
    about: string;
    manifest: string;
  };
  /** The skills of each package's listed version. */
  skills: {
    id: number;
    package_id: number;
    name: string;
    description: string;
    tokens: string;
    /** The digest of this skill's archive. Empty if the skill is too large to archive. */
    archive: string;
    /** When this package first published a skill of this name. */
    since: string;
  };
  blobs: { digest: string; part: number; bytes: Uint8Array };
  tokens: {
    id: string;
    hash: string;
    username: string;
    read_only: number;
    scopes: string;
    created: string;
    expires: string | null;
    revoked: string | null;
    label: string;
    /** The token that created this token. Revoking the parent revokes this token too. */
    parent_id: string | null;
    /** Set for a CI job's token, which can only read and publish this package. */
    only_package: string | null;
  };
  /** `identity` is the user's issuer and subject at the identity provider. */
  people: { name: string; identity: string | null; created: string; removed: string | null };
  /**
   * `confirmed` is the last sign-in at which the provider reported the group. Null for the
   * operator's rows.
   */
  members: { username: string; team: string; from_provider: number; confirmed: string | null };
  scopes: { name: string; private: number; review: number };
  /** `holder` is a user name, or `team:` followed by a team name. */
  roles: { scope: string; holder: string; role: 'owner' | 'publisher' | 'reviewer' | 'reader' };
  /** Each `npm login` that a session has confirmed, until npm redeems it for a token. */
  logins: { id: string; session: string; expires: string };
  /** Which CI jobs may publish to `target`, a package or a scope, and as which user. */
  trust_rules: { id: string; target: string; username: string; issuer: string; claims: string };
  /** The identity tokens that CI jobs have exchanged, until they expire. */
  used_identities: { hash: string; expires: string };
  /** `token_id` is null after a sign-in at the identity provider. */
  sessions: { hash: string; username: string; token_id: string | null; expires: string };
  /**
   * The version numbers that stay reserved after withdrawal. Imports are paused while `resumed` is
   * null.
   */
  withdrawals: {
    name: string;
    version: string;
    reason: string;
    time: string;
    resumed: string | null;
  };
  /** Versions pending review. No route that serves package clients reads this table. */
  submissions: {
    id: string;
    name: string;
    version: string;
    integrity: string;
    submitted: string;
    details: string;
  };
  /** The sources that `sync` polls. */
  mirrors: { name: string; source: string; options: string };
  /** Where each imported version came from. A row outlives a withdrawal or a rejection. */
  origins: {
    name: string;
    version: string;
    source: string;
    /** The commit, version or digest at the source. Empty for a directory. */
    revision: string;
    /** A digest that changes when the source changes. */
    content: string;
    /** A digest of only the files that an installer copies. */
    skills: string;
    time: string;
  };
  events: {
    id: Generated<number>;
    time: string;
    /** Null for the operator's commands, and for a sign-in that failed. */
    actor: string | null;
    action: string;
    subject: string;
    details: string;
  };
  /** One row per version, day, user and fetch `kind`. */
  downloads: {
    name: string;
    version: string;
    day: string;
    /** Empty for anonymous readers. */
    username: string;
    kind: 'tarball' | 'skill' | 'page';
    count: number;
    /** The time and the IP address of the last fetch. */
    last: string;
    address: string;
  };
  failures: { address: string; attempts: number; expires: string };
}

export type Sql = Kysely<Tables>;
