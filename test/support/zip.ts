import { crc32, deflateRawSync } from 'node:zlib';

/** Encodes little-endian fields, each `[byteCount, value]`. */
function encodeFields(...pairs) {
  return Buffer.concat(
    pairs.map(([byteCount, value]) => {
      const field = Buffer.alloc(byteCount);
      field.writeUIntLE(value, 0, byteCount);
      return field;
    }),
  );
}

/**
 * Builds a zip of exactly these paths, including unsafe ones that zip libraries do not write. A
 * value is a string, a buffer, `{ link }`, or `{ data }` with a `mode`, or a false `size` or
 * `checksum`.
 */
export function buildZip(entries) {
  const localEntries = [];
  const centralEntries = [];
  let offset = 0;
  for (const [path, value] of Object.entries(entries)) {
    const entry = typeof value === 'string' || Buffer.isBuffer(value) ? { data: value } : value;
    const data = Buffer.from(entry.link ?? entry.data);
    const { size = data.length, checksum = crc32(data), mode = 0o644 } = entry;
    const [name, compressed] = [Buffer.from(path), deflateRawSync(data)];
    const method = encodeFields([2, 20], [2, 0], [2, 8], [4, 0]);
    const sizes = encodeFields(
      [4, checksum],
      [4, compressed.length],
      [4, size],
      [2, name.length],
      [2, 0],
    );
    const attributesAndOffset = encodeFields(
      [6, 0],
      [2, 0],
      [2, entry.link ? 0o120777 : 0o100000 | mode],
      [4, offset],
    );
    const body = Buffer.concat([encodeFields([4, 0x04034b50]), method, sizes, name, compressed]);
    centralEntries.push(
      Buffer.concat([
        encodeFields([4, 0x02014b50], [2, 0x314]),
        method,
        sizes,
        attributesAndOffset,
        name,
      ]),
    );
    localEntries.push(body);
    offset += body.length;
  }
  const centralDirectory = Buffer.concat(centralEntries);
  const entryCountField = [2, centralEntries.length];
  const endRecord = encodeFields(
    [4, 0x06054b50],
    [4, 0],
    entryCountField,
    entryCountField,
    [4, centralDirectory.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...localEntries, centralDirectory, endRecord]);
}
