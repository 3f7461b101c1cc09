import { Argument, type Command } from 'commander';
import type { AccessLevel } from '../packages/access-level.ts';
import { setAccess } from '../packages/changes.ts';
import { printResult } from './output.ts';
import { addStorageCommand, type StorageOptions, withDatabase } from './storage.ts';

/** Lets the operator restrict any package, such as an imported one. Owners use `npm access`. */
export function addAccessCommand(program: Command): void {
  addStorageCommand(program, 'access', 'choose whether a package needs a token under --public')
    .addArgument(new Argument('<level>').choices(['public', 'restricted']))
    .argument('<package>')
    .action((access: AccessLevel, name: string, options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        await setAccess(database, { name, user: null }, access);
        printResult(options, { name, access }, `${name} is ${access}.`);
      }),
    );
}
