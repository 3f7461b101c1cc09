import { defineRecord, SkillyardError } from '@skillyard/core/base';
import { generateId } from '../access/tokens.ts';
import { ensureUser } from '../access/users.ts';
import { recordEvent } from '../history/events.ts';
import type { Database, Reader } from '../storage/database.ts';
import { findRuleViolation, type TrustRule } from './trust-policy.ts';

/** A rule in the audit log and in `--json` output. */
export const trustRuleCodec = defineRecord<TrustRule & { disabledReason?: string | undefined }>({
  id: 'id',
  target: 'target',
  user: 'user',
  issuer: 'issuer',
  claims: 'claims',
  disabledReason: 'disabledReason',
});

export async function listTrustRules({ db }: Reader, targets?: string[]): Promise<TrustRule[]> {
  const query = db.selectFrom('trust_rules').selectAll().orderBy('target').orderBy('id');
  const rows = await (targets ? query.where('target', 'in', targets) : query).execute();
  return rows.map(({ username, ...row }) => ({
    ...row,
    user: username,
    claims: JSON.parse(row.claims),
  }));
}

export function addTrustRule(database: Database, ruleFields: Omit<TrustRule, 'id'>) {
  const violation = findRuleViolation(ruleFields);
  if (violation) {
    throw new SkillyardError('bad-request', `This rule was not added: ${violation}.`, {
      hint: 'On GitHub, `gh api repos/<owner>/<name> --jq .id` prints repository_id. On GitLab, project_id is CI_PROJECT_ID.',
    });
  }
  const rule = { id: generateId(), ...ruleFields };
  const { user: username, claims, ...row } = rule;
  return database.record(async (transaction): Promise<TrustRule> => {
    await ensureUser(transaction, username);
    await transaction.db
      .insertInto('trust_rules')
      .values({ ...row, username, claims: JSON.stringify(claims) })
      .execute();
    await recordEvent(transaction, null, 'trust-add', rule.target, trustRuleCodec.encode(rule));
    return rule;
  });
}

export function removeTrustRule(database: Database, id: string): Promise<void> {
  return database.record(async (transaction) => {
    const deleteQuery = transaction.db.deleteFrom('trust_rules').where('id', '=', id);
    const rule = await deleteQuery.returning('target').executeTakeFirst();
    if (!rule) {
      throw new SkillyardError('not-found', `No rule has the id "${id}".`, {
        hint: '`skillyard-registry trust list` shows the ids.',
      });
    }
    await recordEvent(transaction, null, 'trust-remove', rule.target, { id });
  });
}
