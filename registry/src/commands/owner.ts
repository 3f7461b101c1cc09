import { SkillyardError } from '@skillyard/core/base';
import type { Command } from 'commander';
import { setOwners } from '../packages/changes.ts';
import { findPackage, type PackageRecord, throwNotFound } from '../packages/records.ts';
import { parseUser } from './argument-parsers.ts';
import { printResult } from './output.ts';
import { addStorageCommand, type StorageOptions, withDatabase } from './storage.ts';

/**
 * Lets the operator change the owners of an imported or abandoned package. Owners themselves use
 * `npm owner`.
 */
export function addOwnerCommands(program: Command): void {
  const group = program.command('owner').description('choose who may publish to a package');

  function addEditCommand(verb: string, summary: string, edit: typeof withOwner): void {
    addStorageCommand(group, verb, summary)
      .argument('<user>', 'a user who was given a token, or has signed in', parseUser)
      .argument('<package>')
      .action((user: string, name: string, options: StorageOptions) =>
        withDatabase(options, 'existing', async (database) => {
          printOwners(
            options,
            await setOwners(database, { name, user: null }, (owners) => edit(owners, user)),
          );
        }),
      );
  }

  addEditCommand('add', 'let a user publish to a package', withOwner);
  addEditCommand('remove', 'remove a user from the owners', withoutOwner);
  addStorageCommand(group, 'list <package>', "print a package's owners").action(
    (name: string, options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        printOwners(options, (await findPackage(database, name)) ?? throwNotFound(name));
      }),
  );
}

function withOwner(owners: string[], user: string): string[] {
  return [...owners, user];
}

function withoutOwner(owners: string[], user: string): string[] {
  if (owners.includes(user)) return owners.filter((owner) => owner !== user);
  throw new SkillyardError('unknown-user', `${user} is not an owner of this package.`, {
    hint: `Its owners: ${owners.join(', ') || 'nobody'}.`,
  });
}

function printOwners(options: StorageOptions, { name, owners }: PackageRecord): void {
  printResult(options, { name, owners }, owners.join('\n'));
}
