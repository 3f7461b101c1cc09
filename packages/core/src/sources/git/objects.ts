import type { BlobWriter } from '../../base/files/spool.ts';
import { enforceLimit, limits } from '../../base/limits.ts';
import type { Repository } from './repository.ts';

export interface GitTreeEntry {
  path: string;
  mode: string;
  id: string;
}

const TREE_ENTRY_PATTERN = /^(\d+) \w+ (\w+)\t(.*)$/s;

/** Every file, link and submodule of a commit. */
export async function listTreeEntries(
  repository: Repository,
  commit: string,
): Promise<GitTreeEntry[]> {
  const entries: GitTreeEntry[] = [];
  await readRecords(repository, ['ls-tree', '-r', '-z', commit], '\0', (record) => {
    const [, mode = '', id = '', path = ''] = TREE_ENTRY_PATTERN.exec(record) ?? [];
    entries.push({ path, mode, id });
    // A few trees that each reference the next many times expand exponentially.
    enforceLimit(limits.unpackedFiles, entries.length, 'The repository');
  });
  return entries;
}

/** The size of each blob that has been fetched, by its id. */
export async function listBlobSizes(repository: Repository): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  const command = ['cat-file', '--batch-check', '--batch-all-objects', '--buffer'];
  await readRecords(repository, command, '\n', (record) => {
    const [id = '', type, size] = record.split(' ');
    if (type === 'blob') sizes.set(id, Number(size));
  });
  return sizes;
}

function readRecords(
  repository: Repository,
  command: readonly string[],
  separator: string,
  onRecord: (record: string) => void,
): Promise<void> {
  const decoder = new TextDecoder();
  let partialRecord = '';
  return repository.run(command, {
    onOutput(chunk) {
      const records = (partialRecord + decoder.decode(chunk, { stream: true })).split(separator);
      partialRecord = records.pop() ?? '';
      for (const record of records) onRecord(record);
    },
  });
}

/** Streams each blob into the writer with its id. No git filters are applied. */
export async function readBlobs(
  repository: Repository,
  writers: ReadonlyMap<string, Pick<BlobWriter, 'write'>>,
): Promise<void> {
  if (writers.size === 0) return;
  let header = '';
  let writer: Pick<BlobWriter, 'write'> | undefined;
  /** The unread bytes of the blob, including its trailing line feed. */
  let remainingBytes = 0;

  function onOutput(chunk: Buffer): void {
    for (let offset = 0; offset < chunk.length;) {
      if (remainingBytes > 0) {
        const bytes = chunk.subarray(offset, offset + remainingBytes - 1);
        if (bytes.length > 0) writer?.write(bytes);
        const consumedBytes = Math.min(remainingBytes, chunk.length - offset);
        remainingBytes -= consumedBytes;
        offset += consumedBytes;
        continue;
      }
      const end = chunk.indexOf('\n', offset);
      header += chunk.toString('latin1', offset, end < 0 ? undefined : end);
      if (end < 0) return;
      const [id = '', type, size] = header.split(' ');
      if (type !== 'blob') throw new Error(`git cat-file returned "${header}"`);
      writer = writers.get(id);
      remainingBytes = Number(size) + 1;
      header = '';
      offset = end + 1;
    }
  }

  const input = `${[...writers.keys()].join('\n')}\n`;
  await repository.run(['cat-file', '--batch', '--buffer'], { input, onOutput });
}
