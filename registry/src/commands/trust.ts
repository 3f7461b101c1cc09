import { formatTable } from '@skillyard/core/base';
import type { Command } from 'commander';
import { findRuleViolation, type TrustRule } from '../oidc/trust-policy.ts';
import {
  addTrustRule,
  listTrustRules,
  removeTrustRule,
  trustRuleCodec,
} from '../oidc/trust-rules.ts';
import {
  parseClaims,
  parseIssuer,
  parsePackageName,
  parseScope,
  parseUser,
} from './argument-parsers.ts';
import { printNote, printResult } from './output.ts';
import { addStorageCommand, type StorageOptions, withDatabase } from './storage.ts';

interface AddOptions extends StorageOptions {
  as: string;
  issuer: string;
  claim: Record<string, string>;
}

function parseTarget(text: string): string {
  return /^@[^/]*(?:\/\*?)?$/.test(text.trim()) ? parseScope(text) : parsePackageName(text);
}

export function addTrustCommands(program: Command): void {
  const group = program.command('trust').description('let CI jobs publish without a stored token');

  addStorageCommand(group, 'add', 'trust the jobs that have all of these claims')
    .argument('<package or @scope>', 'what they may publish', parseTarget)
    .requiredOption('--as <user>', 'the user whose rights they use', parseUser)
    .requiredOption('--issuer <url>', 'the CI service that issues their ID tokens', parseIssuer)
    .requiredOption('--claim <name=value>', 'a required claim; may be repeated', parseClaims)
    .action((target: string, options: AddOptions) =>
      withDatabase(options, 'existing', async (database) => {
        const { as: user, claim: claims } = options;
        const issuer = options.issuer.replace(/\/$/, '');
        const rule = await addTrustRule(database, { target, user, issuer, claims });
        printResult(options, trustRuleCodec.encode(rule), formatTrustRules([rule]));
      }),
    );

  addStorageCommand(group, 'list', 'list the rules').action((options: StorageOptions) =>
    withDatabase(options, 'existing', async (database) => {
      const rules = (await listTrustRules(database)).map((rule) => ({
        ...rule,
        disabledReason: findRuleViolation(rule),
      }));
      printResult(options, { rules: rules.map(trustRuleCodec.encode) }, formatTrustRules(rules));
      for (const { id, disabledReason } of rules) {
        if (disabledReason) printNote(`warning: Rule ${id} is disabled: ${disabledReason}.`);
      }
    }),
  );

  addStorageCommand(group, 'remove <id>', 'remove a rule').action(
    (id: string, options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        await removeTrustRule(database, id.trim());
        printResult(options, { id }, `Removed rule ${id}.`);
      }),
  );
}

function formatTrustRules(rules: readonly TrustRule[]): string {
  const rows = rules.map(({ id, target, user, issuer, claims }) => {
    const pairs = Object.entries(claims).map((pair) => pair.join('='));
    return [id, target, user, issuer, pairs.join(' ')];
  });
  return formatTable([['id', 'publishes', 'as', 'issuer', 'claims'], ...rows]);
}
