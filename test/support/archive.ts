import { gzipSync } from 'node:zlib';
import { Header, Pax } from 'tar';

/** Returns the text of a valid SKILL.md. */
export function buildSkillMarkdown(name, body = `Steps for ${name}.`, extraHeader = '') {
  return `---\nname: ${name}\ndescription: Handles ${name}. Use when asked about ${name}.\n${extraHeader}---\n${body}\n`;
}

/** Converts `{ deploy: 'body' }` to the files of an extension. */
export function buildSkillFiles(bodies) {
  return Object.fromEntries(
    Object.entries(bodies).map(([name, body]) => [
      `skills/${name}/SKILL.md`,
      buildSkillMarkdown(name, body),
    ]),
  );
}

/**
 * Builds a gzipped tar of exactly these paths. A value is a string, a buffer, `{ data, mode }`, `{
 * link }` or `{ hardLink }`.
 */
export function buildTarball(entries) {
  const blocks = [];
  for (const [path, value] of Object.entries(entries)) {
    const entry = typeof value === 'string' || Buffer.isBuffer(value) ? { data: value } : value;
    const data = Buffer.from(entry.data ?? '');
    const header = new Header({
      path,
      type: entry.link ? 'SymbolicLink' : entry.hardLink ? 'Link' : 'File',
      linkpath: entry.link ?? entry.hardLink,
      mode: entry.mode ?? 0o644,
      size: data.length,
      mtime: new Date(0),
    });
    if (header.encode()) blocks.push(new Pax({ path }).encode());
    blocks.push(header.block, data, Buffer.alloc(-data.length & 511));
  }
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]), { level: 1 });
}

/** Builds an npm tarball: `files` and a package.json, inside `package/`. */
export function buildNpmTarball(packageJson, files) {
  const packageFiles = { 'package.json': JSON.stringify(packageJson), ...files };
  return buildTarball(
    Object.fromEntries(
      Object.entries(packageFiles).map(([path, content]) => [`package/${path}`, content]),
    ),
  );
}
