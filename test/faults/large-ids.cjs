// Preloaded into the CLI. Makes inode numbers so large that all round to the same double, as those
// of adjacent files do on NTFS. Only a stat with `bigint` distinguishes them.
const fs = require('node:fs');

const OFFSET = 2n ** 120n;

for (const call of ['statSync', 'lstatSync']) {
  const original = fs[call];
  fs[call] = (...args) => {
    const stats = original(...args);
    if (stats) stats.ino = typeof stats.ino === 'bigint' ? OFFSET + stats.ino : Number(OFFSET);
    return stats;
  };
}
