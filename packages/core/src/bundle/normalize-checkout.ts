import { readBlob } from '../base/files/blob.ts';
import { isSystemFile } from '../base/files/ignored-names.ts';
import type { FileTree, TreeFile } from '../base/files/tree.ts';
import { limits } from '../base/limits.ts';

/** Formats whose lines must end in CRLF. */
const CRLF_FORMATS = /\.(?:bat|cmd|ics|vcf|eml)$/i;
/** Formats that may look like text, but contain byte offsets. */
const BYTE_OFFSET_FORMATS = /\.pdf$/i;
/** Shell scripts run without a shebang too. */
const SHELL_SCRIPT = /\.(?:ba|z)?sh$|(?:^|\/)(?:bin|scripts)\/[^./]+$/;
/** A shebang, then ELF and Mach-O. */
const EXECUTABLE_SIGNATURE =
  /^(?:#!(?!\[)|\x7fELF|\xfe\xed\xfa[\xce\xcf]|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe)/;

/**
 * Normalizes `tree` to be identical on every machine. Git may change line endings and drop exec
 * bits in a checkout, so both are derived from each file's name and bytes. Files are read lazily.
 */
export function normalizeCheckout(tree: FileTree): FileTree {
  return new Map(
    [...tree]
      .filter(([path]) => !path.split('/').some(isSystemFile))
      .map(([path, file]) => [path, file.violation ? file : normalizeFile(path, file)]),
  );
}

function normalizeFile(path: string, file: TreeFile): TreeFile {
  let metadata: { converted: Buffer | undefined; executable: boolean } | undefined;
  function getMetadata() {
    if (metadata) return metadata;
    const [firstChunk = Buffer.alloc(0)] = file.chunks();
    const isText =
      !firstChunk.includes(0) &&
      file.size <= limits.dataFile.max &&
      !BYTE_OFFSET_FORMATS.test(path);
    const bytes = isText && (firstChunk.length === file.size ? firstChunk : readBlob(file));
    metadata = {
      converted: bytes ? normalizeLineEndings(bytes, CRLF_FORMATS.test(path)) : undefined,
      executable:
        SHELL_SCRIPT.test(path) || EXECUTABLE_SIGNATURE.test(firstChunk.toString('latin1', 0, 4)),
    };
    return metadata;
  }
  return {
    ...file,
    chunks() {
      const { converted } = getMetadata();
      return converted ? [converted] : file.chunks();
    },
    get size() {
      return getMetadata().converted?.length ?? file.size;
    },
    get executable() {
      return getMetadata().executable;
    },
    get privateMode() {
      const mode = file.privateMode;
      return mode && (getMetadata().executable ? mode | 0o100 : mode & 0o666);
    },
  };
}

/** Returns undefined if nothing changes. Like git, it skips a file with a NUL or a lone CR. */
function normalizeLineEndings(bytes: Buffer, needsCrlf: boolean): Buffer | undefined {
  if ((!needsCrlf && !bytes.includes('\r')) || bytes.includes(0)) return undefined;
  const text = bytes.toString('latin1');
  if (/\r(?!\n)/.test(text)) return undefined;
  return Buffer.from(text.replace(/\r?\n/g, needsCrlf ? '\r\n' : '\n'), 'latin1');
}
