import {
  createContext,
  defineRecord,
  formatCount,
  formatDiagnostic,
  formatTable,
  maskCredentials,
  SkillyardError,
  toSkillyardError,
} from '@skillyard/core/base';
import { type Command, Option } from 'commander';
import { requireUser } from '../access/users.ts';
import type { ImportResult } from '../mirror/import.ts';
import {
  createNotMirroredError,
  listMirrors,
  type Mirror,
  mirrorOptionsCodec,
  removeMirrors,
} from '../mirror/mirrors.ts';
import {
  describePause,
  formatResumeHint,
  listMirrorsWithPauses,
  type Pause,
  resumeMirror,
} from '../mirror/pauses.ts';
import type { AccessLevel } from '../packages/access-level.ts';
import { findPackage } from '../packages/records.ts';
import type { Database } from '../storage/database.ts';
import { parsePackageName, parseUrl, parseUser } from './argument-parsers.ts';
import { printData, printError, printNote, printResult } from './output.ts';
import { addStorageCommand, type StorageOptions, withDatabase } from './storage.ts';

const MAX_PRINTED_FINDINGS = 10;

interface Options extends StorageOptions {
  as?: string;
  registry?: string;
  owner?: string;
  access?: AccessLevel;
}

export function addImportCommands(program: Command): void {
  addStorageCommand(program, 'import <source...>', 'copy an extension from any source of `add`')
    .option('--as <name>', 'its name here; a package of a registry keeps its own', parsePackageName)
    .option('--registry <url>', 'the source registry; by default, the registry in .npmrc', parseUrl)
    .option('--owner <user>', 'who may publish to it here; by default nobody', parseUser)
    .addOption(
      new Option(
        '--access <level>',
        'by default restricted, unless anyone can read the source',
      ).choices(['public', 'restricted']),
    )
    .action((sources: string[], options: Options) =>
      withDatabase(options, 'new or existing', async (database) => {
        if (options.as && sources.length > 1) {
          throw new SkillyardError('bad-request', '--as names one source.', {
            hint: 'Import each source separately.',
          });
        }
        if (options.owner) await requireUser(database, options.owner);
        const { importSource } = await import('../mirror/import.ts');
        const context = createContext();
        const tasks = sources.map((spec) => ({
          spec,
          run: () => importSource(database, context, spec, options),
        }));
        await runImportTasks(database, tasks, options);
      }),
    );

  addStorageCommand(program, 'sync [name...]', 'import what is new at the imported sources').action(
    (names: string[], options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        const [context, mirrors] = [createContext(), await listMirrors(database)];
        const unknownName = names.find((name) => !mirrors.some((mirror) => mirror.name === name));
        if (unknownName) throw createNotMirroredError(unknownName);
        if (mirrors.length === 0)
          printNote('Nothing has been imported, so there is nothing to sync.');
        const { syncMirror } = await import('../mirror/import.ts');
        const tasks = mirrors
          .filter(({ name }) => names.length === 0 || names.includes(name))
          .map((mirror) => ({
            spec: mirror.source,
            run: () => syncMirror(database, context, mirror),
          }));
        await runImportTasks(database, tasks, options);
      }),
  );

  const group = program
    .command('mirror')
    .description('list, resume or remove the sources that sync queries');
  addStorageCommand(group, 'list', 'list them').action((options: StorageOptions) =>
    withDatabase(options, 'existing', async (database) => {
      const mirrors = (await listMirrorsWithPauses(database)).map((mirror) => ({
        ...mirror,
        source: maskCredentials(mirror.source),
      }));
      const rows = mirrors.map(({ name, source, directory, registry, paused }) => [
        name,
        source,
        directory ?? registry ?? '',
        paused ? `paused: ${paused.name}@${paused.version} was withdrawn` : 'active',
      ]);
      printResult(
        options,
        { mirrors: mirrors.map(serializeMirror) },
        formatTable([['package', 'source', 'in', 'state'], ...rows]),
      );
    }),
  );
  addStorageCommand(group, 'resume', 'allow imports again after a withdrawal')
    .argument('<name>', 'the package whose version was withdrawn', parsePackageName)
    .action((name: string, options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        const wasPaused = await resumeMirror(database, name);
        const text = wasPaused ? `Resumed imports into ${name}.` : `${name} is not paused.`;
        printResult(options, { name, wasPaused }, text);
      }),
    );
  addStorageCommand(group, 'remove <name>', 'stop syncing it; its versions remain').action(
    (name: string, options: StorageOptions) =>
      withDatabase(options, 'existing', async (database) => {
        await removeMirrors(database, name);
        printResult(options, { name }, `${name} is no longer a mirror.`);
      }),
  );
}

const pauseCodec = defineRecord<Pause>({ name: 'name', version: 'version', time: 'time' });

function serializeMirror({ name, source, paused, ...options }: Mirror & { paused: Pause | null }) {
  return {
    name,
    source,
    ...mirrorOptionsCodec.encode(options),
    paused: paused && pauseCodec.encode(paused),
  };
}

/** A failed task sets the exit code, but does not stop the remaining tasks. */
async function runImportTasks(
  database: Database,
  tasks: Array<{ spec: string; run(): Promise<ImportResult> }>,
  { json }: StorageOptions,
) {
  const imported = [];
  const failed = [];
  const dependencyNames = new Set<string>();
  for (const { spec, run } of tasks) {
    try {
      const result = await run();
      const { name, version, outcome, release } = result;
      const { integrity, findings = [], dependencies = [] } = release ?? {};
      const isNew = outcome === 'stored' || outcome === 'submitted';
      imported.push({ name, version, integrity, isNew, outcome, findings });
      for (const dependency of dependencies) dependencyNames.add(dependency);
      const errors = findings.filter(({ severity }) => severity === 'error');
      for (const error of errors.slice(0, MAX_PRINTED_FINDINGS)) {
        printNote(`warning: ${name}: ${formatDiagnostic(error)} [${error.code}]`);
      }
      if (errors.length > MAX_PRINTED_FINDINGS)
        printNote('warning: There are more; --json lists all.');
      if (!json) printData(describeImport(result));
      if (result.inheritsRestriction) {
        printNote(
          `${name} is restricted, like its source. \`skillyard-registry access public ${name}\` removes the restriction.`,
        );
      }
    } catch (thrown) {
      const error = toSkillyardError(thrown);
      printError(error);
      failed.push({ spec: maskCredentials(spec), code: error.code, message: error.message });
      process.exitCode = 1;
    }
  }
  for (const name of dependencyNames) {
    if (await findPackage(database, name)) continue;
    printNote(`warning: An imported extension needs ${name}, which is not here. Import it too.`);
  }
  if (json) printData(JSON.stringify({ imported, failed }));
}

function describeImport({ name, version, outcome, release, pause }: ImportResult): string {
  const skillCountSuffix = release
    ? ` (${formatCount(release.listing.summary.skillCount, 'skill')})`
    : '';
  const label = `${name}@${version}${skillCountSuffix}`;
  return {
    stored: `Imported ${label}.`,
    submitted: `${label} waits for review.`,
    known: `${label} is already here.`,
    paused: pause ? `${describePause(name, pause)} ${formatResumeHint(pause)}` : '',
    held: `${label} was withdrawn, and its source still has the same skills, or a secret. Review the source, then import it manually.`,
    declined: `${label} was withdrawn or rejected here, and its source has nothing newer.`,
  }[outcome];
}
