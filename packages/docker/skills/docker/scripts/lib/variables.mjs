import { readFileSync } from 'node:fs';

/** @typedef {Record<string, string | undefined>} Variables */

const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*(?:'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|(.*))/gm;

/**
 * Reads `.env` files. A later file overrides an earlier one, and `shell` overrides all.
 * @param {string[]} paths
 * @param {Variables} shell
 */
export function readVariables(paths, shell) {
  const variables = { ...shell };
  for (const path of paths) {
    const text = new TextDecoder().decode(readFileSync(path)).replace(/\r\n/g, '\n');
    for (const [, name = '', literal, quoted, unquoted = ''] of text.matchAll(ASSIGNMENT)) {
      const rawValue = quoted?.replace(/\\(["\\])/g, '$1') ?? unquoted.replace(/ #.*/, '').trim();
      variables[name] = shell[name] ?? literal ?? interpolate(rawValue, variables, () => {});
    }
  }
  return variables;
}

/**
 * Expands `$A`, `${A}`, `${A:-default}`, `${A:+other}` and `${A:?why}`, which may nest.
 * @param {string} text
 * @param {Variables} variables
 * @param {(message: string) => void} warn
 * @returns {string}
 */
export function interpolate(text, variables, warn) {
  const pattern = /\$(?:\$|([a-z_]\w*)|\{([a-z_]\w*)(:?[-+?]|(?=\})))/gi;
  let result = '';
  let consumedLength = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, unbraced, braced, operator = ''] = match;
    const start = pattern.lastIndex;
    const end = braced ? findClosingBrace(text, start) : start;
    if (end < 0) break;
    const name = unbraced ?? braced;
    const getOperand = () => interpolate(text.slice(start, end), variables, warn);
    result +=
      text.slice(consumedLength, match.index) +
      (name ? expandVariable(name, operator, getOperand) : '$');
    consumedLength = pattern.lastIndex = braced ? end + 1 : end;
  }
  return result + text.slice(consumedLength);

  /** @type {(name: string, operator: string, getOperand: () => string) => string} */
  function expandVariable(name, operator, getOperand) {
    const value = variables[name];
    const isSet = operator.startsWith(':') ? Boolean(value) : value !== undefined;
    if (operator.endsWith('+')) return isSet ? getOperand() : '';
    if (isSet) return value ?? '';
    if (operator.endsWith('-')) return getOperand();
    const effect = operator ? 'docker compose refuses to run without it' : 'it is taken as empty';
    warn(`${name} is not set; ${effect}.`);
    return '';
  }
}

/** @type {(text: string, start: number) => number} */
function findClosingBrace(text, start) {
  for (let index = start, depth = 1; index < text.length; index++) {
    if (text[index] === '{') depth++;
    if (text[index] === '}' && --depth === 0) return index;
  }
  return -1;
}
