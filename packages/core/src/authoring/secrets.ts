import type { Blob } from '../base/files/blob.ts';
import { createTextFile } from '../base/files/tree.ts';
import { readLines } from '../kinds/skill/hidden-text.ts';
import { getLineNumber } from '../model/syntax/data-file.ts';
import { createFinding, type Finding } from './rules.ts';

/**
 * Only credentials with a known prefix or format. Guessing from entropy gives too many false
 * positives.
 */
const SECRET_PATTERNS: ReadonlyArray<readonly [kind: string, pattern: RegExp]> = [
  ['an AWS access key', /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/],
  ['a GitHub token', /\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{60})/],
  ['a GitLab token', /\bglpat-[\w-]{20}/],
  ['an npm token', /\bnpm_[A-Za-z0-9]{36}/],
  ['a registry token', /:_authToken ?= ?["']?[\w+/=.-]{24}/],
  ['a Slack token', /\bxox[abprs]-\d{8,14}-[A-Za-z0-9-]{10,80}/],
  ['a Stripe key', /\b[sr]k_live_[A-Za-z0-9]{24}/],
  ['a Skillyard registry token', /\bsky_[0-9a-f]{64}/],
  ['an Anthropic key', /\bsk-ant-[a-z]{3,5}\d\d-[\w-]{32}/],
  ['an OpenAI key', /\bsk-(?:(?:proj|svcacct|admin)-[\w-]{40}|[A-Za-z0-9]{48})/],
  ['a Hugging Face token', /\bhf_[A-Za-z]{34}\b/],
];
const ANY_SECRET = new RegExp(SECRET_PATTERNS.map(([, { source }]) => source).join('|'), 'g');
const PLACEHOLDER_VALUE = /example|your|x{6}|placeholder|redacted/i;
const KEY_START = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_DATA = /[A-Za-z0-9+/]{40}/;
/** Headers and a blank line may separate a key's BEGIN line from its data. */
const KEY_HEADER_LINES = 4;
const ENV_FILE = /(?:^|\/)\.env(?:\.(?!example|sample|template|dist|defaults)[\w.]+)?$/;
const ENV_SECRET =
  /^(?:export )?\w{0,80}?(?:KEY|TOKEN|SECRET|PASSWORD)\w{0,80} ?= ?["']?[^\s"'$<]/i;
/** A user and a password in a URL. It captures the password and the host. */
const URL_CREDENTIALS = /:\/\/[^\s:/@'"]{0,99}:([\w%!+.~=^-]{6,200})@([\w.-]{1,200})/g;
const PLACEHOLDER_PASSWORD = /pass|secret|token|key|pwd|change|test|^\D*$|^%[a-z_]+%$/i;
const LOCAL_HOST = /^(?:[^.]*|127\.0\.0\.1)$/;
/** Matches `"API_KEY": "…"`, `--api-key …`, `Bearer …` or `?token=…`, and captures the value. */
const CREDENTIAL_ASSIGNMENT =
  /(?:(?:key|token|secret|password|authorization)(?:"\s{0,9}[:,]\s{0,40}"|=)(?:\w{1,9} )?|(?:bearer|-key|-token) )([\w+=.~-][\w+/=.~-]{15,4000})/gi;
const MAX_LITERAL_FINDINGS = 20;

/** Finds credentials in a text file. No finding includes the credential. */
export function* findSecrets(file: Blob, path: string): Generator<Finding> {
  const createSecretFinding = (kind: string, line: number) =>
    createFinding('secret', `This looks like ${kind}.`, path, line);
  const isEnvFile = ENV_FILE.test(path);
  let keyLine: number | undefined;
  for (const [text, line] of readLines(file)) {
    if (line === 1 && text.includes('\0')) return;
    if (KEY_START.test(text)) keyLine = line;
    if (keyLine && line - keyLine <= KEY_HEADER_LINES && KEY_DATA.test(text)) {
      yield createSecretFinding('a private key', keyLine);
      keyLine = undefined;
    }
    const secret = text.match(ANY_SECRET)?.find((match) => !PLACEHOLDER_VALUE.test(match));
    const kind = secret && SECRET_PATTERNS.find(([, pattern]) => pattern.test(secret))?.[0];
    if (kind) yield createSecretFinding(kind, line);
    else if (hasPassword(text)) yield createSecretFinding('a password in a URL', line);
    else if (isEnvFile && ENV_SECRET.test(text) && !PLACEHOLDER_VALUE.test(text)) {
      yield createSecretFinding('a credential in a .env file', line);
    }
  }
}

function hasPassword(text: string): boolean {
  return [...text.matchAll(URL_CREDENTIALS)].some(
    ([, password = '', host = '']) =>
      !PLACEHOLDER_VALUE.test(password) &&
      !PLACEHOLDER_PASSWORD.test(password) &&
      !LOCAL_HOST.test(host),
  );
}

/** Finds credentials in hook or server settings, identified by the key that precedes the value. */
export function findLiteralCredentials(text: string, path: string): Finding[] {
  const isCredential = (value: string) =>
    /\d/.test(value) &&
    // Excludes paths, options, file names and variable names.
    !/^[.~-]|\.[a-z]{2,4}$|^[A-Z]+(?:_[A-Z\d]+)+$/.test(value) &&
    !PLACEHOLDER_VALUE.test(value) &&
    !value.match(ANY_SECRET);
  return [...text.matchAll(CREDENTIAL_ASSIGNMENT)]
    .filter(([, value = '']) => isCredential(value))
    .slice(0, MAX_LITERAL_FINDINGS)
    .map(({ index }) =>
      createFinding(
        'literal-credential',
        'This looks like a credential.',
        path,
        getLineNumber(text, index),
      ),
    );
}

export function containsCredential(text: string): boolean {
  return [...findSecrets(createTextFile(text), ''), ...findLiteralCredentials(text, '')].length > 0;
}
