// Claude Code applies more header keys in its own directories than in a plugin: `hooks` in both
// kinds, and `mcpServers`, `permissionMode` and `initialPrompt` in a subagent. So only known keys
// are copied.
import type { TextComponent } from '../../model/plugin.ts';
import { getUnknownKeyRejection } from './header-limits.ts';
import { renderMarkdownFile } from './markdown-file.ts';
import { isGranted, parseToolLimits } from './tool-limits.ts';
import { getCommandLimitRejection } from './write-command.ts';

const COMMON_KEYS = ['model', 'effort', 'background', 'disallowedTools', 'disallowed-tools'];
const SUBAGENT_KEYS = [
  ...COMMON_KEYS,
  ...['tools', 'skills', 'maxTurns', 'memory', 'isolation', 'color', 'omitClaudeMd'],
  ...['autoCompactWindow', 'experimental', 'when_to_use', 'when-to-use'],
];
const COMMAND_KEYS = [
  ...COMMON_KEYS,
  ...['allowed-tools', 'argument-hint', 'arguments', 'when_to_use', 'version', 'shell'],
  ...['context', 'agent', 'disable-model-invocation', 'user-invocable'],
];
const BOOLEAN_KEYS = ['background', 'omitClaudeMd', 'disable-model-invocation', 'user-invocable'];
const NUMBER_KEYS = ['maxTurns', 'effort', 'autoCompactWindow'];

/**
 * Copilot CLI also loads a project's `.claude/agents`, and ignores `disallowedTools` there. These
 * keys hide the file from Copilot CLI. Claude Code ignores them in a subagent.
 */
const HIDDEN_FROM_COPILOT = { 'disable-model-invocation': true, 'user-invocable': false };

/**
 * Copilot CLI also loads a project's `.claude/commands`, and enforces no limit there. It rejects an
 * empty `name`, for which Claude Code uses the file name.
 */
const REJECTED_BY_COPILOT = { name: '' };

/** Cursor also loads `.claude/agents`, and its only limit is `readonly`. Claude Code ignores that key. */
function isReadOnlyInCursor(component: TextComponent): boolean {
  const limits = parseToolLimits(component);
  if (component.header.isolation || getUnknownKeyRejection(component)) return true;
  return ['Write', 'Edit', 'Bash'].some((tool) => limits && !isGranted(limits, { claude: [tool] }));
}

/** Converts a string to the type that YAML would have inferred. */
function coerceScalar(key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (BOOLEAN_KEYS.includes(key) && /^(?:true|false)$/i.test(value)) return /^t/i.test(value);
  return NUMBER_KEYS.includes(key) && /^\d{1,15}$/.test(value) ? Number(value) : value;
}

const pickHeaderFields = ({ header }: TextComponent, keys: readonly string[]) =>
  Object.fromEntries(keys.map((key) => [key, coerceScalar(key, header[key])]));

export function renderClaudeSubagent(component: TextComponent): string {
  const { name, description, body } = component;
  const readonly = isReadOnlyInCursor(component) || undefined;
  return renderMarkdownFile(
    {
      name,
      description,
      ...pickHeaderFields(component, SUBAGENT_KEYS),
      ...HIDDEN_FROM_COPILOT,
      readonly,
    },
    body,
  );
}

export function renderClaudeCommand(component: TextComponent): string {
  const header = {
    description: component.description,
    ...pickHeaderFields(component, COMMAND_KEYS),
  };
  return renderMarkdownFile(
    { ...header, ...(getCommandLimitRejection(component) && REJECTED_BY_COPILOT) },
    component.body,
  );
}
