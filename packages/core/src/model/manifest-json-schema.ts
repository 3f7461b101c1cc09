import * as z from 'zod/mini';
import { manifestSchema } from './manifest-schema.ts';

/**
 * The description that an editor shows for each key. They are in this file so that no command loads
 * them.
 */
const DESCRIPTIONS: Record<string, string> = {
  extensions:
    'Each extension, with its range or source, or with { source, plugin, skills, allow }.',
  agents:
    'Agents to reach beside the defaults: an id, "!id" to leave one out, or a row for a new one.',
  subagents: "The directory of the agent's subagents, and their format.",
  commands: "The directory of the agent's commands, and their format.",
  mcp: "The settings file with the agent's MCP servers, and its format.",
  resolutions:
    'By skill name, or kind:name for a part of a plugin: whose to use, and whose to rename or exclude.',
  ejected: 'The version that each ejected skill started from. Written by skillyard eject.',
  policy: 'Rules that add, install and check enforce.',
  allowedSources: 'The scopes, packages, hosts and directories that extensions may come from.',
  transitiveSources: 'The sources beside npm that an extension may pull in.',
  registries: 'The registry that each npm scope or package, or "*" for the rest, must come from.',
  forbiddenKinds:
    'The kinds of plugin parts that no agent gets, whatever an entry allows. hooks and mcp also cover what skills declare.',
  minimumReleaseAge: 'A range skips versions younger than this many hours. 24 by default.',
  tokenBudget: 'The most tokens that the names and descriptions of all skills may cost.',
  lint: 'By lint rule: its level in this project, for lint, pack and publish.',
  vendor: "Keep the team's skills as real files in each agent's directory, for git to track.",
  claudePlugins: "Also list the skills of Claude Code's installed plugins.",
  skills: "In an extension's package.json: where its skills are.",
};

/** Builds the manifest's JSON Schema from `manifestSchema`. */
export function buildManifestJsonSchema(): object {
  const schema = z.toJSONSchema(manifestSchema, {
    io: 'input',
    target: 'draft-7',
    override({ jsonSchema: { properties = {} } }) {
      if ('source' in properties) return;
      for (const [key, property] of Object.entries(properties)) {
        if (DESCRIPTIONS[key]) Object.assign(property, { description: DESCRIPTIONS[key] });
      }
    },
  });
  return { title: 'Skillyard manifest', ...schema };
}
