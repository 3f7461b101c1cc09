import { posix } from 'node:path';
import { type FileTree, getField, isRecord, readBlob, type TreeFile } from '@skillyard/core/base';
import { type Capabilities, decodeText, findCapabilities, parseSkill } from '@skillyard/core/kinds';

/**
 * A declaration or file in a tarball that starts a program. `npm install` and an agent's plugin
 * installer use the entire tarball, while `skillyard add` installs only its skills and components.
 */
export interface Program {
  file: string;
  /** Such as `npm lifecycle script`. */
  kind: string;
  /** The command as declared. Empty if `file` itself is the program. */
  command: string;
}

/** The capabilities that the catalog already reports for a version's skills and components. */
export interface ReportedCapabilities {
  /** The files whose scripts and servers are in `capabilities`. */
  installedFiles: ReadonlySet<TreeFile>;
  /** The paths of the files that declare components. */
  componentFiles: ReadonlySet<string>;
  capabilities: ReadonlyArray<Capabilities | undefined>;
}

type Declaration = Omit<Program, 'file'>;

const MAX_PARSED_BYTES = 4 * 1024 * 1024;
/** The scripts that npm, pnpm or Yarn run automatically when they install, remove or pack a package. */
const LIFECYCLE_SCRIPT =
  /^(?:(?:pre|post)?(?:install|uninstall|prepare|dependencies)|prepublish|prepack|postpack|pnpm:devPreinstall)$/;
const DEPENDENCY_FIELDS = ['dependencies', 'optionalDependencies', 'peerDependencies'];
/** The keys under which agents' hooks, servers, monitors and settings name a command. */
const COMMAND_KEY = /^(?:command|bash|powershell|\w+Helper)$/;
const COMMAND_LINE = /^[ \t-]*["']?command["']?[ \t]*[=:].*|!\{[^}\n]{1,1000}\}/gm;
const HEADER_KEY = /["']?\b(?:hooks|mcp[-_]?servers|mcp)["']?\s*:/i;
/** The kind of a declaration, by its file's path and its keys. The first match wins. */
const KIND_PATTERNS: ReadonlyArray<[RegExp, string]> = [
  [/monitors/i, 'monitor'],
  [/statusline/i, 'status line'],
  [/hooks/i, 'hook'],
  [/mcp|lsp|servers/i, 'server'],
];

/** Returns everything in `tree` that can start a program, excluding the entries in `reported`. */
export function findPrograms(tree: FileTree, reported: ReportedCapabilities): Program[] {
  const reportedLines = new Set(
    reported.capabilities.flatMap((capabilities) => Object.values(capabilities ?? {}).flat()),
  );
  const reportedText = [...reportedLines].join('\n');
  return [...tree].flatMap(([path, file]) => {
    if (file.violation) return [];
    const isInstalled = reported.installedFiles.has(file);
    // A workflow's file is both a component and a script.
    const isComponent = reported.componentFiles.has(path) && /\.(?:json|md)$/i.test(path);
    const declarations = findDeclarations(path, file, isComponent).filter(
      ({ kind, command }) =>
        !(isInstalled || isComponent) ||
        !['hook', 'server', 'inline shell command'].includes(kind) ||
        !reportedText.includes(command),
    );
    if (/(?:^|\/)bin\//i.test(path)) declarations.push({ kind: 'executable in bin/', command: '' });
    else if (/\.gyp$/i.test(path))
      declarations.push({ kind: 'npm build', command: 'node-gyp rebuild' });
    else if (!isInstalled && !isComponent && declarations.length === 0) {
      declarations.push(...classifyFile(path, file));
    }
    return declarations.map((declaration) => ({ file: path, ...declaration }));
  });
}

/** Applies the rules of `skillyard add` to a file that it would not install. */
function classifyFile(path: string, file: TreeFile): Declaration[] {
  const { scripts = [], servers = [] } = findCapabilities([[path, file]]) ?? {};
  // `findManifestDeclarations` has read the root manifest, and found nothing that runs.
  const isScript = scripts.length > 0 && path !== 'package.json';
  return [
    ...servers.map((command) => ({ kind: 'server', command })),
    ...(isScript ? [{ kind: 'script', command: '' }] : []),
  ];
}

function findDeclarations(path: string, file: TreeFile, isComponent: boolean): Declaration[] {
  const extension = /\.(json|toml|ya?ml|md)$/i.exec(path)?.[1]?.toLowerCase();
  if (!extension) return [];
  if (file.size > MAX_PARSED_BYTES) return [{ kind: 'file too large to check', command: '' }];
  const text = decodeText(readBlob(file));
  if (extension === 'md') return findMarkdownDeclarations(path, file, text, isComponent);
  if (extension !== 'json') {
    return (text.match(COMMAND_LINE) ?? []).map((line) => ({
      kind: 'command',
      command: line.trim(),
    }));
  }
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    // An agent may accept comments or trailing commas.
    return /command|scripts/.test(text)
      ? [{ kind: 'invalid JSON that may name a command', command: '' }]
      : [];
  }
  const isManifest = posix.basename(path).toLowerCase() === 'package.json';
  return [...(isManifest ? findManifestDeclarations(data) : []), ...findCommands(path, data)];
}

function findManifestDeclarations(manifest: unknown): Declaration[] {
  const listEntries = (key: string) => {
    const value = getField(manifest, key);
    return isRecord(value) ? Object.entries(value) : [];
  };
  const binPaths = [getField(manifest, 'bin'), getField(getField(manifest, 'directories'), 'bin')];
  const dependencies = DEPENDENCY_FIELDS.flatMap(listEntries);
  return [
    ...listEntries('scripts')
      .filter(([name]) => LIFECYCLE_SCRIPT.test(name))
      .map(([name, command]) => ({
        kind: 'npm lifecycle script',
        command: `${name}: ${formatWords(command)}`,
      })),
    ...listEntries('bin').map(([name, path]) => ({
      kind: 'npm executable',
      command: `${name}: ${formatWords(path)}`,
    })),
    ...binPaths
      .filter((path) => path && !isRecord(path))
      .map((path) => ({ kind: 'npm executable', command: formatWords(path) })),
    ...dependencies.map(([name, range]) => ({
      kind: 'npm dependency, which may have install scripts',
      command: `${name}@${formatWords(range)}`,
    })),
  ];
}

/** Finds commands at any depth of `data`, so that it needs no schema for each agent's manifest. */
function findCommands(path: string, data: unknown): Declaration[] {
  const declarations: Declaration[] = [];
  const classifyText = (text: string) => KIND_PATTERNS.find(([pattern]) => pattern.test(text))?.[1];
  const fileKind = classifyText(path.split('/').slice(-2).join('/'));
  const queue = [{ value: data, keyKind: undefined as string | undefined }];
  for (const { value, keyKind } of queue) {
    if (!value || typeof value !== 'object') continue;
    for (const [key, child] of Object.entries(value)) {
      const isStringList = [child].flat().every((word) => typeof word === 'string');
      if (isStringList && COMMAND_KEY.test(key)) {
        const command = formatWords([child, getField(value, 'args') ?? []].flat());
        declarations.push({ kind: keyKind ?? fileKind ?? 'command', command });
      } else if (isStringList && key === 'monitors' && child.length > 0) {
        declarations.push({ kind: 'monitor', command: `declared in ${formatWords(child)}` });
      } else queue.push({ value: child, keyKind: keyKind ?? classifyText(key) });
    }
  }
  return declarations;
}

function findMarkdownDeclarations(
  path: string,
  file: TreeFile,
  text: string,
  isComponent: boolean,
) {
  const { skill } = parseSkill(file, path, 'document');
  if (skill) {
    const { hooks = [], servers = [], commands = [] } = findCapabilities([], skill) ?? {};
    return [
      ...hooks.map((command) => ({ kind: 'hook', command })),
      ...servers.map((command) => ({ kind: 'server', command })),
      ...commands.map((command) => ({ kind: 'inline shell command', command })),
    ];
  }
  // A command or a subagent needs no description, and an agent may accept a header that we reject.
  const source = text.trimStart();
  const [header = ''] = source.startsWith('---') ? source.split('\n---', 1) : [];
  const isCommand = !isComponent && (header || /(?:^|\/)commands\//i.test(path));
  return [
    ...(HEADER_KEY.test(header) ? [{ kind: 'hook or server in its header', command: '' }] : []),
    ...(isCommand && /!`|```!/.test(text) ? [{ kind: 'inline shell commands', command: '' }] : []),
  ];
}

/** Joins a command's words. A nested value is not expanded, since its depth has no limit. */
function formatWords(value: unknown): string {
  return [value]
    .flat()
    .map((word) => (typeof word === 'object' ? '…' : String(word)))
    .join(' ');
}
