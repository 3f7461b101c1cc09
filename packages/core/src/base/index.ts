export { type Codec, defineList, defineOptional, defineRecord, encodeJson } from './codec.ts';
export {
  compareStrings,
  getField,
  getOwnProperty,
  getStringField,
  isRecord,
  memoize,
  sortBy,
} from './collections.ts';
export {
  type ConsentRequest,
  type Context,
  type ContextOptions,
  createContext,
  type Env,
} from './context.ts';
export { type Diagnostic, formatDiagnostic } from './diagnostic.ts';
export {
  getErrorCode,
  getErrorMessage,
  maskCredentials,
  SkillyardError,
  toSkillyardError,
  tryCatch,
} from './errors.ts';
export { computeDigest, computeShortHash, createMemoryBlob, readBlob } from './files/blob.ts';
export { diffTrees, isSameFile } from './files/diff.ts';
export { readDirectoryTree } from './files/directory.ts';
export { readText, resolveRealPath, tryLstat, tryStat } from './files/disk.ts';
export { findHunks, type Hunk } from './files/hunks.ts';
export { selectRecordsInDirectory } from './files/listing.ts';
export {
  getParentPath,
  isInside,
  resolvePortablePath,
  shortenPath,
  toPortablePath,
} from './files/paths.ts';
export { openSpool, type Spool } from './files/spool.ts';
export { listFingerprints, readCacheEntry } from './files/stat-cache.ts';
export { readTarball } from './files/tar.ts';
export type { FileTree, TreeFile } from './files/tree.ts';
export { createTextFile } from './files/tree.ts';
export {
  formatCount,
  formatNumber,
  formatSize,
  formatTable,
  quoteShellArgument,
} from './format.ts';
export { createMemoryKeyv, openRedisKeyv } from './keyv.ts';
export { enforceLimit, type Limit } from './limits.ts';
export { escapeUnprintable } from './printable.ts';
