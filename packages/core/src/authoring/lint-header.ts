import { isRecord } from '../base/collections.ts';
import {
  countCharacters,
  MAX_COMPATIBILITY_CHARACTERS,
  type SkillDocument,
} from '../kinds/skill/parse.ts';
import { createFinding, type Finding, type Rule } from './rules.ts';

const SPEC_KEYS = ['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'];
const AGENT_KEYS = [
  'title',
  'when_to_use',
  'argument-hint',
  'arguments',
  'disable-model-invocation',
  'user-invocable',
  'model',
  'effort',
  'context',
  'agent',
  'hooks',
  'paths',
  'shell',
];
/** No agent reads these keys, but they are conventional and harmless. */
const CONVENTIONAL_KEYS = ['version', 'author', 'tags', 'homepage'];
const KNOWN_KEYS = new Map(
  [...SPEC_KEYS, ...AGENT_KEYS, ...CONVENTIONAL_KEYS].map((key) => [normalizeKey(key), key]),
);

const TRIGGER_PHRASE =
  /\b(?:when(?:ever)?|if|before|after|during|while|for|use[ds]?|trigger\w*|activat\w*|invoke[ds]?|appl(?:y|ies))\b/i;
/**
 * An imperative such as "Create a Spring project" matches a user request, so it counts as a
 * trigger.
 */
const IMPERATIVE_REQUEST =
  /^(?:(?:add|analy[sz]e|audit|build|check|configure|convert|create|debug|deploy|design|draft|explain|find|fix|format|generate|get|implement|install|list|make|manage|migrate|optimi[sz]e|plan|refactor|review|run|search|set|suggest|summari[sz]e|test|update|upgrade|write) \S+|[a-z]+(?<!s|ing|ed) (?:an?|the|your|all)) \S/i;
/** A description with at least this many words needs no trigger phrase such as "Use when". */
const MIN_WORDS_WITHOUT_TRIGGER = 15;
const TEMPLATE_DESCRIPTION =
  /^\W*(?:TODO|FIXME|TBD)\s*(?:[:\]-]|$)|\b(?:TODO|FIXME):|^replace (?:this|with)\b|^(?:your |a )?(?:brief |short )?(?:skill )?description(?: goes)?(?: here| of what this skill does)?\.?$|^<[^<>]*>$|^\{\{.*\}\}$|lorem ipsum/i;

/** Checks the header's values against the Agent Skills format. */
export function* lintHeader(skill: SkillDocument, path: string): Generator<Finding> {
  const { frontmatter, keyLines } = skill;
  const createKeyFinding = (key: string, code: Rule, message: string, fix?: string) =>
    createFinding(code, message, path, keyLines[key], fix);

  if (/[^a-z0-9-]/.test(skill.name)) {
    yield createKeyFinding(
      'name',
      'name-not-ascii',
      `"${skill.name}" cannot be listed in a well-known index.`,
    );
  }
  if (TEMPLATE_DESCRIPTION.test(skill.description)) {
    yield createKeyFinding('description', 'placeholder', 'The description is still template text.');
  } else if (lacksTrigger(skill)) {
    yield createKeyFinding(
      'description',
      'no-trigger',
      'The description does not say when to use the skill.',
    );
  }
  if ('compatibility' in frontmatter) {
    const length = countCharacters(skill.compatibility ?? '');
    if (length === 0 || length > MAX_COMPATIBILITY_CHARACTERS) {
      const message = `compatibility has ${length} characters; it takes 1 to ${MAX_COMPATIBILITY_CHARACTERS}.`;
      yield createKeyFinding('compatibility', 'bad-compatibility', message);
    }
  }
  const { metadata } = frontmatter;
  if (isRecord(metadata)) {
    const nonStringKeys = Object.keys(metadata).filter((key) => typeof metadata[key] !== 'string');
    if (nonStringKeys.length > 0) {
      yield createKeyFinding(
        'metadata',
        'bad-metadata',
        `In metadata, ${formatKeyList(nonStringKeys)} must be a string.`,
      );
    }
  } else if (metadata) {
    yield createKeyFinding(
      'metadata',
      'bad-metadata',
      'metadata must be a mapping of keys to strings.',
    );
  }
  if (skill.allowedTools.some((tool) => tool.split('(').length !== tool.split(')').length)) {
    const message = 'A bracket in allowed-tools is unmatched, so that rule matches nothing.';
    yield createKeyFinding('allowed-tools', 'allowed-tools-syntax', message);
  } else if (hasNonStandardToolList(skill)) {
    const message = 'allowed-tools is a list or has commas; the format splits it at spaces.';
    const fix = `Write it as: allowed-tools: ${skill.allowedTools.join(' ')}`;
    yield createKeyFinding('allowed-tools', 'allowed-tools-format', message, fix);
  }

  const unknownKeys: string[] = [];
  for (const key of Object.keys(frontmatter)) {
    const canonicalKey = KNOWN_KEYS.get(normalizeKey(key));
    if (canonicalKey === undefined) unknownKeys.push(key);
    else if (canonicalKey !== key) {
      yield createKeyFinding(
        key,
        'unknown-key',
        `No agent reads "${key}".`,
        `Write it as "${canonicalKey}".`,
      );
    }
  }
  if (unknownKeys[0] !== undefined) {
    yield createKeyFinding(
      unknownKeys[0],
      'unknown-key',
      `The format has no key ${formatKeyList(unknownKeys)}.`,
    );
  }
}

function hasNonStandardToolList({ frontmatter, allowedTools }: SkillDocument): boolean {
  const rawValue = frontmatter['allowed-tools'];
  // Only a YAML list can contain a tool name with a space.
  if (allowedTools.length === 0 || allowedTools.some((tool) => /^[^(]*\s/.test(tool))) return false;
  const collapseWhitespace = (text: string) => text.trim().replace(/\s+/g, ' ');
  return (
    typeof rawValue !== 'string' ||
    collapseWhitespace(rawValue) !== collapseWhitespace(allowedTools.join(' '))
  );
}

function lacksTrigger({ description, frontmatter }: SkillDocument): boolean {
  if (frontmatter.when_to_use || frontmatter['disable-model-invocation'] === 'true') return false;
  // The trigger words are English, so descriptions in other languages are not checked.
  if (/(?![a-z])\p{L}/iu.test(description)) return false;
  if (TRIGGER_PHRASE.test(description) || IMPERATIVE_REQUEST.test(description)) return false;
  return description.split(/\s+/).length < MIN_WORDS_WITHOUT_TRIGGER;
}

function normalizeKey(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, '');
}

function formatKeyList(keys: readonly string[]): string {
  return keys.map((key) => `"${key}"`).join(', ');
}
