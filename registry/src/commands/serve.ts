import { type Command, Option } from 'commander';
import { LOG_LEVELS } from '../log.ts';
import {
  parseMebibytes,
  parsePort,
  parseRegistryName,
  parseText,
  parseUrl,
} from './argument-parsers.ts';
import { addOidcOptions } from './oidc-options.ts';
import type { ServeOptions } from './run-server.ts';
import { addStorageCommand, withDatabase } from './storage.ts';

export function addServeCommand(program: Command): void {
  const command = addStorageCommand(program, 'serve', 'run the registry')
    .option('--port <port>', 'the port to listen on', parsePort, 4880)
    .option('--host <address>', 'the address to listen on', parseText, '127.0.0.1')
    .option('--public', 'let anyone read the packages that are not restricted')
    .option('--seed', 'load the swarm and docker extensions')
    .option('--url <url>', 'the URL that clients use, behind a proxy', parseUrl)
    .option('--trust-proxy', 'trust X-Forwarded-For, -Host and -Proto')
    .option(
      '--name <name>',
      'its name as a Claude Code marketplace',
      parseRegistryName,
      'skillyard',
    )
    .addOption(new Option('--redis <url>', 'cache in Redis, not in memory').env('REDIS_URL'))
    .addOption(
      new Option('--max-package-size <MiB>', 'the largest tarball that may be published')
        .argParser(parseMebibytes)
        .default(parseMebibytes('32'), '32'),
    )
    .addOption(
      new Option('--log-level <level>', 'the minimum level to log')
        .choices(LOG_LEVELS)
        .default('info'),
    )
    .action(async (options: ServeOptions) => {
      const { runServer } = await import('./run-server.ts');
      await withDatabase(options, 'new or existing', (database) => runServer(database, options));
    });
  addOidcOptions(command);
}
