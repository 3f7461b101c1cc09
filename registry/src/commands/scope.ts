import type { Command } from 'commander';
import {
  addToScope,
  listScopes,
  type Role,
  removeScope,
  revokeRoles,
  type Scope,
  scopeCodec,
} from '../access/scopes.ts';
import { parsePrincipals, parseScope } from './argument-parsers.ts';
import { printResult } from './output.ts';
import { addStorageCommand, type StorageOptions, withDatabase } from './storage.ts';

const ROLES = {
  owner: 'may do everything there',
  publisher: 'may publish, tag and deprecate',
  reviewer: 'may approve versions that wait for review',
  reader: 'may read; this makes the scope private',
} satisfies Record<Role, string>;

type AddOptions = StorageOptions &
  Partial<Record<Role, string[]> & Pick<Scope, 'private' | 'review'>>;

export function addScopeCommands(program: Command): void {
  const group = program.command('scope').description('choose who reads and publishes in a scope');

  const addCommand = addStorageCommand(
    group,
    'add',
    'give a scope owners, more roles or other settings',
  );
  for (const [role, summary] of Object.entries(ROLES)) {
    addCommand.option(`--${role} <user or team>`, summary, parsePrincipals);
  }
  addCommand
    .argument('<@scope>', 'such as @acme', parseScope)
    .option('--review', 'a new version waits until someone else approves it')
    .option('--no-review', 'a new version is served immediately')
    .option('--private', 'only those with a role read it')
    .option('--no-private', 'it is read like any other package')
    .action((name: string, options: AddOptions) =>
      withDatabase(options, 'new or existing', async (database) => {
        const roles = (Object.keys(ROLES) as Role[]).flatMap((role) =>
          (options[role] ?? []).map((principal) => ({ principal, role })),
        );
        const scope = await addToScope(database, { ...options, name, roles });
        printResult(options, scopeCodec.encode(scope), describeScope(scope));
      }),
    );

  addStorageCommand(group, 'revoke', 'revoke the roles of a user or a team')
    .argument('<@scope>', 'the scope', parseScope)
    .argument('<user or team>')
    .action((name: string, principal: string, options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        const scope = await revokeRoles(database, name, principal.trim());
        printResult(options, scopeCodec.encode(scope), describeScope(scope));
      }),
    );

  addStorageCommand(group, 'remove', "delete a scope's roles, so that each package's owners apply")
    .argument('<@scope>', 'the scope', parseScope)
    .action((name: string, options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        await removeScope(database, name);
        printResult(
          options,
          { name },
          `Anyone with a token can claim an unused name in ${name} now.`,
        );
      }),
    );

  addStorageCommand(group, 'list', 'list the scopes that have owners').action(
    (options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        const scopes = await listScopes(database);
        printResult(
          options,
          { scopes: scopes.map(scopeCodec.encode) },
          scopes.map(describeScope).join('\n'),
        );
      }),
  );
}

function describeScope(scope: Scope): string {
  const settings = [scope.private && 'private', scope.review && 'reviewed'].filter(Boolean);
  const roles = scope.roles.map(({ principal, role }) => `  ${principal}: ${role}`);
  return [[scope.name, ...settings].join(', '), ...roles].join('\n');
}
