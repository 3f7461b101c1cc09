import { getOwnProperty } from '../base/collections.ts';
import type { Context } from '../base/context.ts';
import { SkillyardError } from '../base/errors.ts';
import type { AuditedPin, AuditReport } from '../model/api/reports.ts';
import type { Identity } from '../model/manifest-schema.ts';
import { findWithdrawal, listDigests, type PackageDocument } from '../network/documents.ts';
import { getIntegrityAlgorithm } from '../sources/integrity.ts';
import type { OpenSession } from '../sources/session.ts';
import { parseSpec } from '../sources/spec.ts';
import { forEachPinnedLayer } from './pinned-layers.ts';

type AuditResult = Pick<AuditedPin, 'status' | 'reason' | 'time'>;

const STATUS_BY_ERROR_CODE = { 'not-found': 'gone', withdrawn: 'withdrawn' } as const;

/** Queries the registries for the current status of each pinned version. Writes nothing. */
export async function auditPins(
  context: Context,
  options: { global?: boolean | undefined } = {},
): Promise<AuditReport> {
  const pins: AuditedPin[] = [];
  const skipped: string[] = [];
  await forEachPinnedLayer(
    context,
    options.global,
    async ({ session, pins: lockfilePins, packagePath }) => {
      const results = Object.entries(lockfilePins).flatMap(([name, pin]) => {
        const { packageName } = parseSpec(name, pin.spec);
        if (!packageName) {
          skipped.push(name);
          return [];
        }
        return auditPin(packageName, pin, session).then(
          ({ status, reason, time }): AuditedPin => ({
            name,
            package: packageName,
            version: pin.version,
            status,
            reason,
            time,
            folder: packagePath,
          }),
        );
      });
      pins.push(...(await Promise.all(results)));
    },
  );
  return {
    ok: pins.every(({ status }) => status === 'ok' || status === 'deprecated'),
    pins,
    skipped,
  };
}

async function auditPin(
  packageName: string,
  pin: Identity,
  session: OpenSession,
): Promise<AuditResult> {
  const client = await session.getClient(packageName);
  try {
    return evaluatePin(await client.getDocument(packageName, true), pin);
  } catch (error) {
    if (!(error instanceof SkillyardError)) throw error;
    const reason = [error.message, ...error.details].join(' ');
    return { status: getOwnProperty(STATUS_BY_ERROR_CODE, error.code) ?? 'unknown', reason };
  }
}

function evaluatePin(document: PackageDocument, { version, integrity }: Identity): AuditResult {
  const withdrawal = findWithdrawal(document, version);
  if (withdrawal) return { status: 'withdrawn', reason: withdrawal.reason, time: withdrawal.time };
  const versionRecord = getOwnProperty(document.versions, version);
  if (!versionRecord)
    return { status: 'gone', reason: 'The registry no longer lists this version.' };
  const comparableDigests = listDigests(document, version).filter(
    (digest) => getIntegrityAlgorithm(digest) === getIntegrityAlgorithm(integrity),
  );
  if (comparableDigests.length > 0 && !comparableDigests.includes(integrity)) {
    return { status: 'changed', reason: 'The registry has a different digest for this version.' };
  }
  return versionRecord.deprecated
    ? { status: 'deprecated', reason: String(versionRecord.deprecated) }
    : { status: 'ok' };
}
