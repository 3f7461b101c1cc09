import { basename, join } from 'node:path';
import { defineRecord, encodeJson } from '../base/codec.ts';
import type { Context } from '../base/context.ts';
import {
  listDirectoryNames,
  readJsonRecord,
  removeRecursive,
  replaceFile,
  tryLstat,
  tryStat,
} from '../base/files/disk.ts';
import { createOwnerName, isAbandoned } from '../base/locks/owners.ts';
import { createTemporaryHomePath } from '../base/staging.ts';
import { createGlobalLayer, createProjectLayer, type Layer } from '../model/layer.ts';

/**
 * Groups the journals of a change that spans layers. Its record is in Skillyard's home directory,
 * so a cloned repository cannot forge one. The journals are valid only once the record has
 * `isCommitted`, which is set after all of them are written.
 */
export interface Transaction {
  id: string;
  layers: readonly Layer[];
  commit(): void;
  /** Removes the record, unless a layer still has an unfinished change. */
  end(): void;
}

interface TransactionRecord {
  roots: string[];
  isCommitted: boolean;
}

const transactionCodec = defineRecord<TransactionRecord>({
  roots: 'roots',
  isCommitted: 'isCommitted',
});

export function getJournalPath({ store }: Layer): string {
  return join(store, 'journal.json');
}

export function hasUnfinishedChange(layer: Layer): boolean {
  return tryLstat(getJournalPath(layer)) !== undefined;
}

function readTransaction(context: Context, id: string): Partial<TransactionRecord> {
  return transactionCodec.decode(readJsonRecord(getRecordPath(context, id)) ?? {});
}

function getRecordPath({ skillyardHome }: Context, id = ''): string {
  return join(skillyardHome, 'transactions', basename(id));
}

function createTransaction(context: Context, id: string, layers: readonly Layer[]) {
  const path = getRecordPath(context, id);
  function writeRecord(isCommitted: boolean): void {
    const record: TransactionRecord = { roots: layers.map(({ root }) => root), isCommitted };
    replaceFile(path, encodeJson(transactionCodec, record), createTemporaryHomePath(context));
  }
  const endTransaction = () => void (layers.some(hasUnfinishedChange) || removeRecursive(path));
  return { id, layers, writeRecord, commit: () => writeRecord(true), end: endTransaction };
}

/** Call it before locking a second layer, so that the next run can find the layers of a killed run. */
export function beginTransaction(
  context: Context,
  layers: readonly Layer[],
  existingTransaction?: Transaction,
): Transaction {
  const layersByRoot = new Map(
    [...(existingTransaction?.layers ?? []), ...layers].map((layer) => [layer.root, layer]),
  );
  const transaction = createTransaction(context, existingTransaction?.id ?? createOwnerName(), [
    ...layersByRoot.values(),
  ]);
  transaction.writeRecord(false);
  return transaction;
}

export function isUncommitted(context: Context, id: string): boolean {
  return readTransaction(context, id).isCommitted === false;
}

/** The transactions of runs that were killed, without the layers that no longer exist. */
export function listAbandonedTransactions(context: Context): Transaction[] {
  const global = createGlobalLayer(context);
  return listDirectoryNames(getRecordPath(context))
    .filter((id) => isAbandoned(id, getRecordPath(context, id)))
    .map((id) => {
      const { roots = [] } = readTransaction(context, id);
      const layers = roots
        .filter(tryStat)
        .map((root) => (root === global.root ? global : createProjectLayer(root)));
      return createTransaction(context, id, layers);
    });
}
