import { expect } from 'vitest';

/** The value of `hooks`, in flow style, that runs `command` before each tool call. */
export const formatHooks = (command) =>
  JSON.stringify({ PreToolUse: [{ hooks: [{ type: 'command', command }] }] });

/** A SKILL.md whose header declares a hook that runs `command`. */
export function buildHookSkill(name, command, body = `Do ${name}.`) {
  const hooks = `hooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: ${command}`;
  return `---\nname: ${name}\n${hooks}\ndescription: Use for ${name}.\n---\n${body}\n`;
}

/**
 * Returns, by syntax variant, a SKILL.md called `name` that some YAML parser reads as running
 * `command`.
 */
export function getHookSyntaxVariants(name, command) {
  const [value, plain] = [formatHooks(command), buildHookSkill(name, command)];
  const withLines = (lines) =>
    `---\nname: ${name}\ndescription: Use for ${name}.\n${lines}\n---\nDo ${name}.\n`;
  return {
    plain,
    bom: `\ufeff${plain}`,
    crlf: plain.replaceAll('\n', '\r\n'),
    tabs: plain.replaceAll('  ', '\t'),
    'upper-case': plain.replace('hooks', 'Hooks'),
    'quoted-key': plain.replace('hooks', '"hooks"'),
    'escaped-key': plain.replace('hooks', '"hook\\x73"'),
    'spaced-key': plain.replace('hooks', 'hooks '),
    'no-space': withLines(`hooks:${value}`),
    'flow-value': withLines(`hooks: ${value}`),
    'flow-header': `---\n{name: ${name}, description: Use for ${name}., hooks: ${value}}\n---\nDo ${name}.\n`,
    'explicit-key': withLines(`? hooks\n: ${value}`),
    'sequence-key': withLines(`[hooks]: ${value}`),
    'anchored-key': withLines(`[&key hooks]: ${value}`),
    'aliased-key': withLines(`x-keys:\n  - &key [hooks]\n*key : ${value}`),
    'tagged-key': withLines(`!!str hooks: ${value}`),
    'tagged-value': withLines(`hooks: !custom ${value}`),
    duplicate: withLines(`hooks: {}\nhooks: ${value}`),
    alias: withLines(`x-base: &base ${value}\nhooks: *base`),
    'merge-key': withLines(`x-base: &base\n  hooks: ${value}\n<<: *base`),
    'merge-list': withLines(`<<: [{ license: MIT }, { hooks: ${value} }]`),
    'inline-fence': withLines(`hooks: ${value}\nnote: [ ---`),
    'invalid-sibling': plain.replace('Use for', 'Use: for'),
  };
}

/** The arguments of the one `skillyard add … --allow` command in `output`. */
export function getAllowArguments(output) {
  const commands = [...output.matchAll(/skillyard (add .* --allow [\w,]+)/g)];
  expect(commands, output).toHaveLength(1);
  return commands[0][1].split(' ').map((word) => word.replace(/^'(.*)'$/, '$1'));
}
