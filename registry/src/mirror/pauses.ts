import { computeDigest, SkillyardError } from '@skillyard/core/base';
import { recordEvent } from '../history/events.ts';
import type { Database, Reader } from '../storage/database.ts';
import { createNotMirroredError, listMirrors } from './mirrors.ts';
import { listVersionOrigins } from './origins.ts';

/** A withdrawal that blocks imports until the operator runs `mirror resume <name>`. */
export interface Pause {
  name: string;
  version: string;
  time: string;
}

/**
 * Strips the ref, `.git`, trailing slashes and case from `source`, so that all its branches compare
 * equal.
 */
function normalizeSource(source: string): string {
  return source
    .replace(/#.*/s, '')
    .replace(/(?:\/?\.git)?\/*$/, '')
    .toLowerCase();
}

/**
 * Returns the withdrawal that pauses imports into `name`: one of its own versions, or a version of
 * another package that was imported from the same source or with the same skills.
 */
export async function findPause(reader: Reader, name: string): Promise<Pause | undefined> {
  const withdrawals = await reader.db
    .selectFrom('withdrawals')
    .leftJoin('origins', (join) =>
      join
        .onRef('origins.name', '=', 'withdrawals.name')
        .onRef('origins.version', '=', 'withdrawals.version'),
    )
    .select(['withdrawals.name', 'withdrawals.version', 'withdrawals.time', 'source', 'skills'])
    .where('resumed', 'is', null)
    .orderBy('withdrawals.time', 'desc')
    .execute();
  if (withdrawals.length === 0) return undefined;
  const origins = await listVersionOrigins(reader, name);
  const sources = new Set(origins.map(({ source }) => normalizeSource(source)));
  const skillDigests = new Set(origins.map(({ skills }) => skills));
  // Every preset has this digest, because it has no files to install.
  skillDigests.delete(computeDigest([]));
  const match =
    withdrawals.find((withdrawal) => withdrawal.name === name) ??
    withdrawals.find(
      ({ source, skills }) =>
        (source && sources.has(normalizeSource(source))) || (skills && skillDigests.has(skills)),
    );
  return match && { name: match.name, version: match.version, time: match.time };
}

/** Returns every mirror, with `paused` set to the withdrawal that pauses it, or null. */
export async function listMirrorsWithPauses(reader: Reader) {
  const mirrors = [];
  for (const mirror of await listMirrors(reader)) {
    mirrors.push({ ...mirror, paused: (await findPause(reader, mirror.name)) ?? null });
  }
  return mirrors;
}

export async function isMirrorPaused(reader: Reader, name: string): Promise<boolean> {
  const mirrorQuery = reader.db.selectFrom('mirrors').select('name').where('name', '=', name);
  return !!(await mirrorQuery.executeTakeFirst()) && !!(await findPause(reader, name));
}

export function describePause(name: string, pause: Pause): string {
  return `Imports into ${name} are paused, because ${pause.name}@${pause.version} was withdrawn.`;
}

export function formatResumeHint(pause: Pause): string {
  return `Remove the withdrawn content from the source, then run \`skillyard-registry mirror resume ${pause.name}\`.`;
}

/** Throws `mirror-paused` if a withdrawal pauses imports into `name`. */
export async function requireNotPaused(reader: Reader, name: string): Promise<void> {
  const pause = await findPause(reader, name);
  if (!pause) return;
  throw new SkillyardError('mirror-paused', describePause(name, pause), {
    hint: formatResumeHint(pause),
  });
}

/** Ends the pauses that the withdrawals of `name` caused. Returns false if there were none. */
export function resumeMirror(database: Database, name: string): Promise<boolean> {
  return database.write(async (writer) => {
    const resumedRows = await writer.db
      .updateTable('withdrawals')
      .set({ resumed: writer.now })
      .where('name', '=', name)
      .where('resumed', 'is', null)
      .returning('version')
      .execute();
    if (resumedRows.length > 0) {
      const versions = resumedRows.map(({ version }) => version);
      await recordEvent(writer, null, 'mirror-resume', name, { versions });
      return true;
    }
    await requireNotPaused(writer, name);
    if ((await listMirrors(writer)).some((mirror) => mirror.name === name)) return false;
    throw createNotMirroredError(name);
  });
}
