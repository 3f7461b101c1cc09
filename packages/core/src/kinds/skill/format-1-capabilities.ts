import { type Capabilities, normalizeCapabilities } from '../../model/capabilities.ts';
import type { SkillFiles } from '../handler.ts';
import { splitAllowedTools } from './allowed-tools.ts';
import { describeHooks } from './find-capabilities.ts';
import type { SkillDocument } from './parse.ts';

const SCRIPT_PATH_PATTERN = /^scripts\/|\.(?:sh|bash|zsh|py|rb|pl|ps1|bat|cmd|[cm]?js)$/i;
const COMMAND_PATTERN = /(?<![\w`])!`([^`]+)`|```![ \t]*\n?(.*?)(?:```|$)/gs;

/**
 * Returns the capabilities that lockfile format 1 records for a skill. Such lockfiles are verified
 * against these rules, so they must never change.
 */
export function findFormat1Capabilities(
  files: SkillFiles,
  skill: SkillDocument,
): Capabilities | undefined {
  const commands = skill.body.includes('!') ? [...skill.body.matchAll(COMMAND_PATTERN)] : [];
  return normalizeCapabilities({
    scripts: files.flatMap(([path, { executable }]) =>
      executable || SCRIPT_PATH_PATTERN.test(path) ? path : [],
    ),
    tools: splitAllowedTools(skill.frontmatter['allowed-tools']),
    hooks: describeHooks(skill.frontmatter.hooks),
    commands: commands.map(([, inline, block]) => (inline ?? block ?? '').trim()),
  });
}
