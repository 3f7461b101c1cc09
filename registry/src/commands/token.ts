import { defineRecord, formatTable } from '@skillyard/core/base';
import type { Command } from 'commander';
import {
  createToken,
  getTokenState,
  listTokens,
  revokeToken,
  type Token,
} from '../access/tokens.ts';
import { appendScopes, parseExpiry, parseUser } from './argument-parsers.ts';
import { printResult } from './output.ts';
import { addStorageCommand, type StorageOptions, withDatabase } from './storage.ts';

interface CreateOptions extends StorageOptions {
  readOnly?: boolean;
  scope?: string[];
  expires?: string;
  label?: string;
}

const tokenCodec = defineRecord<Token & { token?: string; state?: string }>({
  id: 'id',
  user: 'user',
  label: 'label',
  readOnly: 'readOnly',
  scopes: 'scopes',
  onlyPackage: 'onlyPackage',
  created: 'created',
  expires: 'expires',
  revoked: 'revoked',
  token: 'token',
  state: 'state',
});

export function addTokenCommands(program: Command): void {
  const group = program.command('token').description('create, list and revoke tokens');

  addStorageCommand(group, 'create', 'print a new token, which is shown this once')
    .argument('<user>', "the token's user", parseUser)
    .option('--read-only', 'it cannot publish or change anything')
    .option('--scope <scope>', 'it reads and publishes only here; may be repeated', appendScopes)
    .option('--label <text>', "the token's purpose")
    .option('--expires <when>', 'such as 12h, 30d or 2040-12-31', parseExpiry)
    .action((user: string, options: CreateOptions) =>
      withDatabase(options, 'new or existing', async (database) => {
        const { readOnly = false, scope: scopes = [], expires = null } = options;
        const createdToken = await database.record((transaction) =>
          createToken(transaction, { user, readOnly, scopes, expires, label: options.label }, null),
        );
        printResult(options, tokenCodec.encode(createdToken), createdToken.token);
      }),
    );

  addStorageCommand(group, 'list', 'list tokens, without their secrets')
    .argument('[user]', "only this user's", parseUser)
    .action((user: string | undefined, options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        const storedTokens = await listTokens(database, user);
        const tokens = storedTokens.map((token) => ({ ...token, state: getTokenState(token) }));
        const rows = tokens.map((token) => [
          token.id,
          token.user,
          token.readOnly ? 'read' : 'read, publish',
          token.onlyPackage ?? (token.scopes.join(',') || 'all'),
          token.created.slice(0, 10),
          token.expires?.replace(/\.\d+/, '') ?? 'never',
          token.state,
          token.label,
        ]);
        const headings = ['id', 'user', 'can', 'scopes', 'created', 'expires', 'state', 'label'];
        printResult(
          options,
          { tokens: tokens.map(tokenCodec.encode) },
          formatTable([headings, ...rows]),
        );
      }),
    );

  addStorageCommand(group, 'revoke', 'revoke a token immediately, on every replica')
    .argument('<id>', 'its id, or the token itself')
    .action((id: string, options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        const token = await revokeToken(database, id.trim(), null);
        printResult(
          options,
          tokenCodec.encode(token),
          `Revoked token ${token.id} of ${token.user}.`,
        );
      }),
    );
}
