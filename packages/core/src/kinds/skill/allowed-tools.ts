/**
 * Parses `allowed-tools` as a list, or as a string split at spaces or commas. Spaces and commas
 * inside parentheses are not separators: `Bash(git add *)` is one tool. Neither are spaces in a
 * list item, or in a comma-separated `server name/tool`.
 */
export function parseAllowedTools(value: unknown): string[] {
  if (value === undefined) return [];
  const items = splitOutsideParentheses(toToolString(value), /,/);
  const isList = Array.isArray(value);
  return items.flatMap((item) => {
    const isSingleTool = item.includes('/')
      ? isList || items.length > 1
      : isList && items.length > 1;
    return isSingleTool && !/[(\n]/.test(item) ? item : splitOutsideParentheses(item, /\s/);
  });
}

/**
 * Also splits at every space. An agent may parse it that way, and a skill's capabilities must not
 * be understated.
 */
export function splitAllowedTools(value: unknown): string[] {
  return splitOutsideParentheses(toToolString(value), /[\s,]/);
}

/** YAML splits `[Bash(a, b)]` at its comma, so list items are joined and then split again. */
function toToolString(value: unknown): string {
  const strings = [value].flat(2).filter((item) => typeof item === 'string');
  return strings
    .join(', ')
    .trim()
    .replace(/^\[(.*)\]$/s, '$1');
}

function splitOutsideParentheses(text: string, separator: RegExp): string[] {
  const tools = [''];
  let depth = 0;
  for (const character of text) {
    if (character === '(') depth++;
    if (character === ')' && depth > 0) depth--;
    if (depth === 0 && separator.test(character)) tools.push('');
    else tools[tools.length - 1] += character;
  }
  return tools.map((tool) => tool.trim()).filter((tool) => tool !== '' && tool !== '-');
}
