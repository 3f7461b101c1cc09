import { formatTable, SkillyardError } from '@skillyard/core/base';
import type { Command } from 'commander';
import { removeUser } from '../access/remove-user.ts';
import { addMembers, isMembershipExpired, listMembers, removeMembers } from '../access/teams.ts';
import { addUser, formatIdentity, listUsers } from '../access/users.ts';
import { parseIssuer, parseTeam, parseText, parseUser } from './argument-parsers.ts';
import { printNote, printResult } from './output.ts';
import { addStorageCommand, type StorageOptions, withDatabase } from './storage.ts';

export function addUserCommands(program: Command): void {
  const group = program.command('user').description('list, add and remove users');

  addStorageCommand(group, 'list', 'list all users').action((options: StorageOptions) =>
    withDatabase(options, 'existing', async (database) => {
      const users = await listUsers(database);
      const rows = users.map(({ name, removed, identity }) => [
        name,
        removed ? 'removed' : 'active',
        identity ?? '',
      ]);
      printResult(options, { users }, formatTable([['user', 'state', 'account'], ...rows]));
    }),
  );

  addStorageCommand(group, 'add', 'create or restore a user, or link one to an account')
    .argument('<user>', 'their name here', parseUser)
    .option('--issuer <url>', 'the identity provider', parseIssuer)
    .option('--subject <id>', "the account's id there", parseText)
    .action((user: string, options: StorageOptions & { issuer?: string; subject?: string }) => {
      const { issuer, subject } = options;
      if (!issuer !== !subject) {
        throw new SkillyardError('bad-request', '--issuer and --subject must be used together.');
      }
      return withDatabase(options, 'new or existing', async (database) => {
        await addUser(database, user, issuer && subject && formatIdentity(issuer, subject.trim()));
        printResult(options, { user }, `${user} is a user.`);
      });
    });

  addStorageCommand(group, 'remove', "revoke a user's tokens, sessions and rights")
    .argument('<user>', 'the user name', parseUser)
    .action((user: string, options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        const ownerlessNames = await removeUser(database, user);
        for (const name of ownerlessNames) printNote(`warning: ${name} has no owner now.`);
        printResult(options, { user, ownerless: ownerlessNames }, `Removed ${user}.`);
      }),
    );
}

export function addTeamCommands(program: Command): void {
  const group = program.command('team').description('group users, to assign roles to the group');
  const parseUsers = (text: string, previous: string[] = []) => [...previous, parseUser(text)];

  function addMembershipCommand(
    verb: string,
    summary: string,
    change: typeof addMembers,
    pastTenseVerb: string,
  ) {
    addStorageCommand(group, verb, summary)
      .argument('<team>', 'its name', parseTeam)
      .argument('<user...>', 'the user names', parseUsers)
      .action((team: string, users: string[], options: StorageOptions) =>
        withDatabase(options, 'existing', async (database) => {
          await change(database, team, users);
          printResult(options, { team, users }, `${users.join(', ')} ${pastTenseVerb} ${team}.`);
        }),
      );
  }

  addMembershipCommand(
    'add',
    'add users to a team, creating it if necessary',
    addMembers,
    'joined',
  );
  addMembershipCommand('remove', 'remove users from a team', removeMembers, 'left');
  addStorageCommand(group, 'list', 'list the members of every team').action(
    (options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        const members = (await listMembers(database)).map((member) => ({
          team: member.team,
          user: member.username,
          from: member.from_provider ? 'provider' : 'operator',
          isExpired: isMembershipExpired(member),
        }));
        const rows = members.map(({ team, user, from, isExpired }) => [
          team,
          user,
          isExpired ? `${from} (expired)` : from,
        ]);
        printResult(options, { members }, formatTable([['team', 'user', 'from'], ...rows]));
      }),
  );
}
