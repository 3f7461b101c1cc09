import { LAYERS } from './layout.ts';
import { recordGeneratedFiles, recordManagedPaths } from './provenance.ts';
import * as gitRules from './rules-git.ts';
import * as lossRules from './rules-loss.ts';
import { findVisibleSecrets, releaseExposedSecrets } from './rules-secrets.ts';
import { getSnapshot, getUserSnapshots } from './snapshot.ts';

const NON_INSTALLING_COMMANDS = ['list', 'check', 'pack', 'cache'];

/** Derives the requested operation from `args`. */
function parseCommand(args, layer) {
  const tokens = args.split(' ');
  const [name, operand] = tokens;
  const isGlobal = tokens.includes('-g');
  const isEject = name === 'eject' && !operand.startsWith('-');
  const isRename = name === 'resolve' && /--from (?:\.|\S*\/\.)\w+\/skills/.test(args);
  const coversNested = layer === '' && /^(?:install|update|vendor|eject --all)/.test(args);
  const layers = coversNested ? LAYERS : [layer];
  return {
    name,
    isForced: tokens.includes('--force'),
    canChangeUnmanagedFiles: name === 'undo' || isRename || tokens.includes('--merge'),
    ejectedEntry: isEject ? `${isGlobal ? '' : layer}.agents/skills/${operand}` : undefined,
    layers: isGlobal || NON_INSTALLING_COMMANDS.includes(name) ? [] : layers,
  };
}

function findCrash({ stdout, stderr }) {
  const hasCrashed = /internal-error|^\s+at .*:\d+:\d+\)?$/m.test(stdout + stderr);
  return hasCrashed ? [{ rule: 'a command crashed', detail: stdout + stderr }] : [];
}

/** Runs `skillyard <args>` in `layer`, and appends what it violated to `fixture.violations`. */
export async function runCommand(fixture, args, layer = '') {
  const command = parseCommand(args, layer);
  const snapshotsBefore = getUserSnapshots(fixture);
  releaseExposedSecrets(fixture, snapshotsBefore);
  const unmanagedEntryNames = lossRules.listUnmanagedEntryNames(snapshotsBefore);
  const result = await fixture.runCli(args, layer);
  const violations = findCrash(result);
  // A failed `eject` moves nothing, so a copy at that entry stays generated.
  if (result.code !== 0) command.ejectedEntry = undefined;
  fixture.current.resolvedLinks.delete(command.ejectedEntry);
  for (const before of snapshotsBefore) {
    const after = getSnapshot(fixture, before.root);
    const hasInstalled = result.code === 0 && before.root === fixture.current;
    const installedLayers = hasInstalled ? command.layers : [];
    recordGeneratedFiles(fixture, before, after, command);
    violations.push(
      ...lossRules.findRemovedTokens(fixture, before, after, command),
      ...lossRules.findChangedUnmanagedFiles(before, after, command),
      ...lossRules.findDestroyedTokens(fixture, before, after, unmanagedEntryNames),
    );
    if (command.isForced) lossRules.recordResetEdits(fixture, before, installedLayers);
    if (!after.isCheckout) continue;
    recordManagedPaths(fixture, after, installedLayers);
    violations.push(
      ...gitRules.findCopiesOnTrackedPaths(before, after),
      ...gitRules.findVisiblePlacements(after, installedLayers),
      ...gitRules.findHiddenFiles(fixture, after),
      ...gitRules.findWritableGeneratedFiles(fixture, before, after),
      ...findVisibleSecrets(fixture, after),
    );
  }
  if (result.code === 0 && /^(?:list|install)$/.test(command.name) && !args.includes(' -g')) {
    violations.push(...lossRules.findEditsWithoutBackup(fixture, layer));
  }
  for (const rule of new Set(violations.map(({ rule }) => rule)))
    fixture.addComment(`Violated: ${rule}`);
  fixture.violations.push(...violations);
  return result;
}
