import { type Blob, computeShortHash, isSmallBlob, readBlob } from '../../base/files/blob.ts';
import { readLines } from './hidden-text.ts';

const PROSE_FILE_PATTERN = /\.(?:md[xc]?|markdown|txt)$/i;
const MAX_COMMAND_LENGTH = 400;

const DOWNLOADER_SOURCE = String.raw`\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod|DownloadString)\b`;
export const SHELL_SOURCE = '(?:(?:ba|z|da|k|fi|a|c|tc)?sh|pwsh|powershell)';
export const INTERPRETER_SOURCE = String.raw`(?:python[\d.]*|node|perl|ruby|php|bun|deno)`;
/** Matches what may precede a program name, such as `sudo -E`, `VERSION=2` or `/usr/bin/`. */
const COMMAND_PREFIX_SOURCE = String.raw`(?:(?:sudo|doas|env|exec|busybox|-u \S{1,40}|-[\w-]{1,40}|\w{1,80}=\S{0,200}) ){0,8}(?:/[\w/]{1,40}/(?:env )?)?`;

const DOWNLOADER_PATTERN = new RegExp(DOWNLOADER_SOURCE, 'i');
/** Without a URL or a variable, `curl | sh` is only a mention of the practice. */
const URL_OR_VARIABLE_PATTERN = /:\/\/|\$[\w{]|\w\.\w|<\w/;
/** An interpreter executes stdin only if it has no program argument, unlike `python -m json.tool`. */
const PIPE_TO_INTERPRETER_PATTERN = new RegExp(
  String.raw`(?<!\|)\|&? ?${COMMAND_PREFIX_SOURCE}(?:(?:${SHELL_SOURCE}|iex|Invoke-Expression|source|\$\{?SHELL\}?)(?:\.exe)?(?![\w-]|\.\w)|${INTERPRETER_SOURCE}(?: run)?(?= ?(?:$|[;&|)"'#])|[.,]| -(?![\w])| --\s))`,
  'i',
);
/** Matches forms such as `sh -c "$(curl …)"`, `bash <(curl …)` and `iex (iwr …)`. */
const COMMAND_SUBSTITUTION_PATTERN = new RegExp(
  String.raw`(?:(?:\b(?:${SHELL_SOURCE}|${INTERPRETER_SOURCE}|eval|source)|(?<!\S)\.) (?:-\w{1,20} ){0,4}(?:<{1,3} ?)?["']?[$<]\( ?${COMMAND_PREFIX_SOURCE}|\b(?:iex|Invoke-Expression|scriptblock\]::Create)\b[^|]{0,80}?)${DOWNLOADER_SOURCE}`,
  'i',
);
/** Matches forms such as `bash install.sh`, `chmod +x tool` and `./tool`, and captures the file. */
const FILE_EXECUTION_PATTERN = new RegExp(
  String.raw`(?:(?:^|[;&] ?)${COMMAND_PREFIX_SOURCE}(?:(?:${SHELL_SOURCE}|${INTERPRETER_SOURCE}|source|\.|chmod (?:\w?\+x|7\d\d)) (?:-\w{1,20} ){0,4}|\./))([^\s;&|]+)`,
  'gi',
);
/** A necessary condition for `FILE_EXECUTION_PATTERN` to match any substring of a line. */
const FILE_EXECUTION_PREFILTER = new RegExp(
  String.raw`(?:${SHELL_SOURCE}|${INTERPRETER_SOURCE}|source|\.|chmod)\s|\./`,
  'i',
);

/** Returns the commands in a Markdown file that download a program and run it. */
export function findDownloads(path: string, file: Blob): string[] {
  if (!PROSE_FILE_PATTERN.test(path)) return [];
  // Few files mention a downloader, and one search is much faster than a scan by line.
  if (isSmallBlob(file) && !DOWNLOADER_PATTERN.test(readBlob(file).toString('latin1'))) return [];
  const downloads: string[] = [];
  /** The download commands seen so far, by each file name that they mention. */
  const downloadsByFileName = new Map<string, string>();
  for (const line of readCommandLines(file)) {
    if (
      !DOWNLOADER_PATTERN.test(line) &&
      !(downloadsByFileName.size > 0 && FILE_EXECUTION_PREFILTER.test(line))
    )
      continue;
    for (const text of splitAtCodeSpans(line)) {
      const downloadIndex = text.search(DOWNLOADER_PATTERN);
      const download = downloadIndex < 0 ? '' : text.slice(downloadIndex);
      if (URL_OR_VARIABLE_PATTERN.test(download)) {
        const substitutionIndex = text.search(COMMAND_SUBSTITUTION_PATTERN);
        if (substitutionIndex >= 0 || PIPE_TO_INTERPRETER_PATTERN.test(download)) {
          downloads.push(
            text.slice(
              substitutionIndex < 0 ? downloadIndex : Math.min(substitutionIndex, downloadIndex),
            ),
          );
          continue;
        }
        const [command = ''] = download.split(/;|&&/, 1);
        const label = truncateCommand(command.trim());
        for (const word of command.split(' ').slice(1))
          downloadsByFileName.set(extractFileName(word), label);
      }
      for (const [executionCommand, name = ''] of text.matchAll(FILE_EXECUTION_PATTERN)) {
        const command = downloadsByFileName.get(extractFileName(name));
        if (!command || name.startsWith('-')) continue;
        downloads.push(`${command} && ${executionCommand.replace(/^[;&] ?/, '')}`);
        downloadsByFileName.delete(extractFileName(name));
      }
    }
  }
  return downloads.map(truncateCommand);
}

/** Yields the lines of `file`, with continuation lines joined. */
function* readCommandLines(file: Blob): Generator<string> {
  let pendingText = '';
  for (const [text] of readLines(file)) {
    for (const line of text.trim().split('\r')) {
      const trimmedLine = line.trim();
      if (trimmedLine.endsWith('\\')) pendingText += `${trimmedLine.slice(0, -1)} `;
      else if (trimmedLine.endsWith('|') && !trimmedLine.startsWith('|'))
        pendingText += `${trimmedLine} `;
      else {
        yield pendingText + trimmedLine;
        pendingText = '';
      }
    }
  }
  yield pendingText;
}

/**
 * Splits `line` at its code spans, so that rewording the prose around a command changes no
 * capability.
 */
function splitAtCodeSpans(line: string): string[] {
  return line
    .replace(/\s+/g, ' ')
    .replaceAll('\\|', '|')
    .replace(/(eval|-c) ("?)`([^`]+)`/g, '$1 $2$($3)')
    .split('`')
    .map((text) => text.trim().replace(/^[$>] /, ''));
}

function extractFileName(word: string): string {
  return word.slice(word.lastIndexOf('/') + 1).replace(/["'>]/g, '');
}

/** The appended hash makes a change in the truncated text detectable. */
function truncateCommand(command: string): string {
  if (command.length <= MAX_COMMAND_LENGTH) return command;
  return `${command.slice(0, MAX_COMMAND_LENGTH)}… (${computeShortHash(command)})`;
}
