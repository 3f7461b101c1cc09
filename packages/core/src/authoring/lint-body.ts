import { posix } from 'node:path';
import { unescape as decodePercents } from 'node:querystring';
import { getParentPath } from '../base/files/paths.ts';
import type { SkillDocument } from '../kinds/skill/parse.ts';
import { estimateTokens } from '../kinds/skill/tokens.ts';
import { getLineNumber } from '../model/syntax/data-file.ts';
import { type MarkdownSegment, splitMarkdown } from './markdown.ts';
import { createFinding, type Finding } from './rules.ts';
import { isTemplate } from './template.ts';

const MAX_LINES = 500;
const MAX_TOKENS = 5000;
/** Matches a URL, an absolute or home path, or a placeholder pattern. */
const NON_FILE_TARGET = /^(?:[a-z][\w+.-]*:|[/~#]|www\.|path\/to\/)|[<>{}[\]$*|…]|\.\.\.|%s/i;
/** Distinguishes a file link from an example such as `[title](url)` or `[runbook](wiki/deploys)`. */
const FILE_LIKE_TARGET = /\.|^(?:scripts|references|assets)\//;
const PATH_MENTION = /(?:\.{1,2}\/)*[\p{L}\p{N}_][\p{L}\p{N}_./-]*/gu;
/**
 * Matches a mention that is probably a file of the skill. Skips names such as `.env` or
 * `config.json`, which authors intentionally omit from a tarball.
 */
const SKILL_FILE_MENTION = /\w\/\w[^/]*$|\.(?:md|sh|py|[cm]?js)\.?$/;
/**
 * Files referenced through this variable are bundled on install, like those referenced through
 * `../`.
 */
const PLUGIN_ROOT = /\$\{?(?:CLAUDE_)?PLUGIN_ROOT\}?(?=\/)/g;
/**
 * Matches code that consists only of a path in a skill's resource directory, and captures the
 * directory.
 */
const RESOURCE_PATH = /^(?:\.\/)?(references?|scripts|assets)\/[\p{L}\p{N}_./-]+\.\w{1,8}$/u;
const LINK_TARGET = /\](?:\(|: ?)<?([^\s()<>\]]{1,1000})/g;
const HOME_PATH =
  /(?<![\w.:/}-])(?:\/Users\/|\/home\/|[A-Z]:\\{1,2}Users\\{1,2})([a-z][\w.-]{1,40})[/\\]/gi;
/** Matches placeholder user names, and the default accounts of containers and CI runners. */
const GENERIC_USER_NAME =
  /user|name|you|example|^(?:me|my\w*|foo|xxx|dev|test|alice|bob|john|jane|shared|public|default|runner|node|ubuntu|vscode|app|claude|agent|sandbox|linuxbrew|jovyan)$/i;
const TEMPLATE_TEXT = /^\s*(?:<!--\s*|\[)?(?:TODO|FIXME):|^lorem ipsum/i;

/** Looks up the files that a skill refers to. Paths may start with `../`. */
export interface FileLookup {
  /** Whether the installed skill will contain the file or directory at `path`. */
  has(path: string): boolean;
  /** Whether `path` exists in the author's directory but not in the tarball. */
  isOmittedFromTarball(path: string): boolean;
  /** Returns a path that differs from `path` only in letter case. */
  findCaseVariant(path: string): string | undefined;
}

export function* lintBody(skill: SkillDocument, path: string, lookup: FileLookup) {
  const body = skill.body.trim();
  if (body === '') yield createFinding('empty-body', 'The skill has no instructions.', path);
  const lineCount = body.split('\n').length;
  const tokenCount = estimateTokens(body);
  if (lineCount > MAX_LINES || tokenCount > MAX_TOKENS) {
    const message = `The body has ${lineCount} lines and about ${tokenCount} tokens, all loaded on each use.`;
    yield createFinding('body-too-long', message, path, skill.bodyLine);
  }
  for (const segment of splitMarkdown(skill.body)) {
    const line = skill.bodyLine + segment.line;
    if (segment.kind === 'prose' && TEMPLATE_TEXT.test(segment.text)) {
      const message = isTemplate(body)
        ? 'This skill is still the template of init, which publish refuses.'
        : `Template text is left: "${segment.text.trim().slice(0, 40)}…"`;
      yield createFinding('placeholder', message, path, line);
    }
    yield* lintTargets({ ...segment, line }, path, lookup);
    if (segment.kind === 'code') yield* lintNamedFile({ ...segment, line }, path, lookup);
  }
}

function* lintTargets({ kind, text, line }: MarkdownSegment, path: string, lookup: FileLookup) {
  const resolveTarget = (rawPath: string) =>
    posix.join(getParentPath(path), rawPath).replace(/\/$/, '');
  const createNotPackedFinding = (target: string): Finding =>
    createFinding('not-packed', `${target} is named here, but is not in the tarball.`, path, line);
  if (kind !== 'link') {
    // A path in prose or code may refer to the user's project, so it is reported only if it exists
    // in the author's directory.
    const pathToRoot = posix.relative(`/${getParentPath(path)}`, '/') || '.';
    for (const [rawPath] of text.replace(PLUGIN_ROOT, pathToRoot).matchAll(PATH_MENTION)) {
      const target = SKILL_FILE_MENTION.test(rawPath) && resolveTarget(rawPath.replace(/\.$/, ''));
      if (target && !lookup.has(target) && lookup.isOmittedFromTarball(target))
        yield createNotPackedFinding(target);
    }
    return;
  }
  const { rawPath, target, isBroken } = resolveLink(text, getParentPath(path), lookup);
  if (lookup.has(target) || NON_FILE_TARGET.test(text)) return;
  if (lookup.isOmittedFromTarball(target)) yield createNotPackedFinding(target);
  else if (isBroken) {
    const message = `The link to "${rawPath}" leads to no file.`;
    yield createFinding('broken-link', message, path, line, suggestCaseFix(target, lookup));
  }
}

function resolveLink(text: string, directory: string, lookup: FileLookup) {
  const rawPath = decodePercents(text.replace(/[#?].*/s, ''));
  const target = posix.join(directory, rawPath).replace(/\/$/, '');
  const isFile =
    !NON_FILE_TARGET.test(text) &&
    (FILE_LIKE_TARGET.test(rawPath) || !!lookup.findCaseVariant(target));
  return { rawPath, target, isBroken: isFile && !lookup.has(target) };
}

function suggestCaseFix(target: string, lookup: FileLookup): string | undefined {
  const caseVariant = lookup.findCaseVariant(target);
  return caseVariant && `Match the letter case of ${caseVariant}: Linux paths are case-sensitive.`;
}

/**
 * `scripts/` and `assets/` may refer to the user's project, so they are checked only if the skill
 * contains them.
 */
function* lintNamedFile({ text, line }: MarkdownSegment, path: string, lookup: FileLookup) {
  const rawPath = text.trim();
  if (!/^[\p{L}\p{N}_./-]+\.\w+$/u.test(rawPath) || NON_FILE_TARGET.test(rawPath)) return;
  const target = posix.join(getParentPath(path), rawPath);
  if (lookup.has(target) || lookup.isOmittedFromTarball(target)) return;
  const directory = RESOURCE_PATH.exec(rawPath)?.[1];
  const isSkillResource =
    directory &&
    (directory.startsWith('ref') || lookup.has(posix.join(getParentPath(path), directory)));
  const fix = suggestCaseFix(target, lookup);
  if (isSkillResource || fix)
    yield createFinding('missing-file', `The skill has no "${rawPath}".`, path, line, fix);
}

/**
 * Checks the links in a skill's other Markdown files, which may be relative to `path` or to the
 * skill directory.
 */
export function* lintReference(
  text: string,
  path: string,
  skillDirectory: string,
  lookup: FileLookup,
) {
  const isBrokenLink = (link: string) =>
    resolveLink(link, getParentPath(path), lookup).isBroken &&
    !lookup.has(resolveLink(link, skillDirectory, lookup).target);
  // A reference may be many megabytes, so it is parsed only if a regex scan finds a broken link.
  if (![...text.matchAll(LINK_TARGET)].some(([, link = '']) => isBrokenLink(link))) return;
  for (const { kind, text: link, line } of splitMarkdown(text)) {
    if (kind !== 'link' || !isBrokenLink(link)) continue;
    const { rawPath, target } = resolveLink(link, getParentPath(path), lookup);
    const message = `The link to "${rawPath}" leads to no file${lookup.isOmittedFromTarball(target) ? ' in the tarball' : ''}.`;
    yield createFinding('missing-file', message, path, line + 1, suggestCaseFix(target, lookup));
  }
}

/** Reports only the first home directory path in `text`; the author can search for the others. */
export function* findHomePaths(text: string, path: string): Generator<Finding> {
  for (const { 0: rawPath, 1: user = '', index } of text.matchAll(HOME_PATH)) {
    if (GENERIC_USER_NAME.test(user) || rawPath.startsWith('/users/')) continue;
    yield createFinding(
      'home-path',
      `"${rawPath}" is on one machine only.`,
      path,
      getLineNumber(text, index),
    );
    return;
  }
}
