import type { AvailableFile } from '@skillyard/core/commands';
import { readCatalog } from '@skillyard/core/install';
import { decodeText } from '@skillyard/core/kinds';
import {
  decodeUtf8Text,
  findEntry,
  formatLoadedSkill,
  type LoadedSkill,
  loadEntry,
  readCatalogSnapshot,
  readSkillFile,
} from '@skillyard/core/runtime';
import type { ShowFileOutput, ShowSkillOutput } from '../api-types.ts';
import { type Command, createUsageError, type Invocation } from '../command.ts';
import { GLOBAL_OPTION } from '../options.ts';
import { printDiagnostics } from '../views/problems.ts';

type Result =
  | { skill: LoadedSkill; content: string }
  | {
      name: string;
      file: string;
      bytes: Buffer;
      text: string | undefined;
      sourceFile?: AvailableFile;
    };

interface Options {
  global?: boolean;
  from?: string;
  plugin?: string;
}

function createFileResult(
  name: string,
  file: string,
  bytes: Buffer,
  { terminal, options }: Invocation<Options>,
) {
  const text = decodeUtf8Text(bytes);
  if (text === undefined && terminal.columns && !options.json) {
    throw createUsageError(`"${file}" is not text.`, 'Send the output to a file or a pipe.');
  }
  return { name, file, bytes, text };
}

export const command: Command<Options, Result> = {
  options: [
    ['--from <spec>', 'read it from this source without installing it'],
    ['-p, --plugin <name>', 'with --from, the plugin of that marketplace which has it'],
    GLOBAL_OPTION,
  ],
  examples: [
    'show deploy',
    'show "Code Review"',
    'show deploy references/checklist.md',
    'show deploy --from acme/skills',
  ],
  async run(invocation) {
    const {
      context,
      args: [requestedName = '', file],
      options,
    } = invocation;
    if (options.from !== undefined) {
      const { readAvailableFile } = await import('../read-source-file.ts');
      const sourceFile = await readAvailableFile(context, options.from, requestedName, {
        ...options,
        file,
      });
      return {
        ...createFileResult(sourceFile.skill.name, sourceFile.file, sourceFile.bytes, invocation),
        sourceFile,
      };
    }
    if (options.plugin)
      throw createUsageError(
        '--plugin requires --from.',
        'Name the marketplace with --from <spec>.',
      );
    const snapshot = await readCatalogSnapshot(readCatalog(context, options));
    const entry = findEntry(snapshot, requestedName);
    if (file === undefined) {
      const skill = loadEntry(entry);
      return { skill, content: formatLoadedSkill(snapshot, skill) };
    }
    return createFileResult(entry.skill.name, file, readSkillFile(entry.item, file), invocation);
  },
  toJson(result): ShowSkillOutput | ShowFileOutput {
    if ('skill' in result) return { ...result.skill, content: result.content };
    const { name, file, bytes, text, sourceFile } = result;
    const encoding = text === undefined ? 'base64' : 'utf8';
    return {
      ...sourceFile?.skill,
      diagnostics: sourceFile?.diagnostics,
      name,
      file,
      encoding,
      content: bytes.toString(encoding),
    };
  },
  printResult(result, invocation) {
    const { terminal } = invocation;
    if ('skill' in result) {
      const { name, enabled } = result.skill;
      terminal.out(result.content);
      if (!enabled) terminal.err(`${name} is disabled. Enable it with: skillyard enable ${name}`);
    } else if (result.text === undefined) terminal.bytes(result.bytes);
    else if (result.text) terminal.out(decodeText(result.bytes).replace(/\n$/, ''));
    if ('sourceFile' in result) printDiagnostics(result.sourceFile?.diagnostics ?? [], invocation);
  },
};
