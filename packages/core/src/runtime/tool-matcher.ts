import { posix } from 'node:path';
import picomatch from 'picomatch';
import { getField } from '../base/collections.ts';
import { parseAllowedTools } from '../kinds/skill/allowed-tools.ts';
import type { ToolMatcher } from '../model/api/tools.ts';
import { splitSimpleCommands } from './shell-commands.ts';

const RULE_PATTERN = /^([^()]+)(?:\((.*)\))?$/s;
const SUBJECT_KEYS = ['file_path', 'path', 'url'];

/**
 * Parses a skill's `allowedTools`, such as `Bash(python:*) WebFetch`. Null allows everything. The
 * host must enforce the result, and it is not a sandbox: an allowed `python` can run any Python
 * code.
 */
export function toolMatcher(
  allowedTools: string | readonly string[] | null | undefined,
): ToolMatcher {
  if (allowedTools === null || allowedTools === undefined) return () => true;
  const rules = parseAllowedTools(allowedTools).flatMap((rule) => {
    const [, name, pattern = '*'] = RULE_PATTERN.exec(rule) ?? [];
    return name ? { name: name.toLowerCase(), pattern: pattern.trim() } : [];
  });
  return (tool, input) => {
    const toolName = tool.toLowerCase();
    const patterns = rules
      .filter(({ name }) => matchesToolName(name, toolName))
      .map((rule) => rule.pattern);
    if (patterns.includes('*')) return true;
    const isShell = toolName === 'bash' || toolName === 'shell';
    const subjects = getSubjects(input, isShell ? ['command'] : SUBJECT_KEYS);
    const values = isShell ? splitSimpleCommands(subjects[0] ?? '') : subjects;
    const matchesPattern = isShell ? matchesCommand : matchesSubject;
    return (
      !!values?.length &&
      values.every((value) => patterns.some((pattern) => matchesPattern(pattern, value)))
    );
  };
}

/** `mcp__server` matches every tool of that server. */
function matchesToolName(name: string, tool: string): boolean {
  const isServer = name.startsWith('mcp__') && name.split('__').length === 2;
  return matchesWildcards(name, tool) || (isServer && tool.startsWith(`${name}__`));
}

/** The tool may read any of `keys`, so every value that is present must match. */
function getSubjects(input: unknown, keys: readonly string[]): string[] {
  if (typeof input === 'string') return [input];
  const values = keys.map((key) => getField(input, key)).filter((value) => value !== undefined);
  return values.every((value) => typeof value === 'string') ? values : [];
}

/** `git add:*` and `git add *` both match `git add`, with or without arguments. */
function matchesCommand(rawPattern: string, command: string): boolean {
  const pattern = rawPattern.replace(/\s+/g, ' ').replace(/\/:\*$/, '/*');
  const prefix = /^(.+)[: ]\*$/.exec(pattern)?.[1];
  // A command must not escape `scripts/*` through `..`, including by quoting or expansion.
  if (pattern.includes('/*') && /\.\.|[$*?[{]/.test(command.replace(/['"\\]/g, ''))) return false;
  if (prefix === undefined) return matchesWildcards(pattern, command);
  return matchesWildcards(prefix, command) || matchesWildcards(`${prefix} *`, command);
}

function matchesSubject(pattern: string, subject: string): boolean {
  if (pattern.startsWith('domain:')) {
    const url = subject.includes('\\') ? null : URL.parse(subject);
    const domain = pattern.slice('domain:'.length).trim().toLowerCase();
    return !!url && /^https?:$/.test(url.protocol) && matchesWildcards(domain, url.hostname);
  }
  if (pattern === subject) return true;
  const path = posix.normalize(subject.replaceAll('\\', '/'));
  // A relative pattern applies only to the working directory, even if it starts with a wildcard.
  const isOutsideCwd = /^(?:[/~]|[a-z]:)/i.test(path) && pattern.startsWith('*');
  if (pattern === '' || isOutsideCwd || path.split('/').includes('..')) return false;
  return picomatch.isMatch(path, posix.normalize(pattern), { dot: true, nonegate: true });
}

/**
 * `*` matches any text. Avoids a regular expression, which would backtrack excessively on many
 * wildcards.
 */
function matchesWildcards(pattern: string, text: string): boolean {
  const [prefix = '', ...rest] = pattern.split('*');
  const suffix = rest.pop();
  if (suffix === undefined) return text === prefix;
  if (!text.startsWith(prefix)) return false;
  let offset = prefix.length;
  for (const segment of rest) {
    const matchIndex = text.indexOf(segment, offset);
    if (matchIndex < 0) return false;
    offset = matchIndex + segment.length;
  }
  return text.length - suffix.length >= offset && text.endsWith(suffix);
}
