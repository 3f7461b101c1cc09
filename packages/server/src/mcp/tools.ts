import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { toSkillyardError } from '@skillyard/core/base';
import {
  buildPrompt,
  handleLoadSkillCall,
  handleReadSkillFileCall,
  handleSearchSkillsCall,
  LOAD_SKILL_TOOL,
  READ_SKILL_FILE_TOOL,
  SEARCH_SKILLS_TOOL,
  type Snapshot,
} from '@skillyard/core/runtime';
import * as z from 'zod';
import type { SearchContent } from '../api-types.ts';
import type { ServedSkills } from '../served-skills.ts';
import { buildSkillUri } from './resources.ts';

/** Hosts include tool descriptions in every prompt, and some truncate long ones. */
const CATALOG_TOKEN_BUDGET = 1500;
const READ_ONLY_ANNOTATIONS = { readOnlyHint: true, openWorldHint: false };
const { query, limit } = SEARCH_SKILLS_TOOL.inputSchema.properties;
const { skill_name, path } = READ_SKILL_FILE_TOOL.inputSchema.properties;
const skillNameSchema = z.string().describe(skill_name.description);

function toToolResult({ ok, content }: { ok: boolean; content: string }): CallToolResult {
  return { content: [{ type: 'text', text: content }], ...(!ok && { isError: true }) };
}

/**
 * Builds the description of `load_skill`. It lists as many skills as fit, because a model loads
 * only skills that it has seen.
 */
function buildLoadToolDescription(snapshot: Snapshot): string {
  const { text, omitted } = buildPrompt(snapshot, {
    format: 'proxyai',
    budget: CATALOG_TOKEN_BUDGET,
  });
  return [
    LOAD_SKILL_TOOL.description,
    // Skips the prompt's first line, which names a tool that this server does not provide.
    ...text.split('\n').slice(1, -1),
    ...(omitted.length > 0 ? [`search_skills finds ${omitted.length} more.`] : []),
  ].join('\n');
}

async function callSearchTool(snapshot: Snapshot, input: unknown): Promise<CallToolResult> {
  const response = await handleSearchSkillsCall(snapshot, input);
  if (!response.ok) return toToolResult(response);
  const structuredContent: SearchContent = { skills: response.skills, total: response.total };
  return { ...toToolResult(response), structuredContent };
}

/** Always approves, because an MCP client prompts its user before each call. */
async function callLoadTool(snapshot: Snapshot, input: unknown): Promise<CallToolResult> {
  return toToolResult(await handleLoadSkillCall(snapshot, input, () => true));
}

async function callReadTool(snapshot: Snapshot, input: { path: string }): Promise<CallToolResult> {
  const response = await handleReadSkillFileCall(snapshot, input);
  if (!response.ok || response.isText) return toToolResult(response);
  const uri = buildSkillUri(response.skill.name, input.path);
  return {
    content: [{ type: 'resource', resource: { uri, blob: response.bytes.toString('base64') } }],
  };
}

/**
 * Registers the tools. Returns a function that updates their descriptions and notifies the client.
 */
export function registerTools(server: McpServer, skills: ServedSkills) {
  function createToolHandler<Input>(
    callTool: (snapshot: Snapshot, input: Input) => Promise<CallToolResult>,
  ) {
    return async (input: Input): Promise<CallToolResult> => {
      try {
        return await callTool(await skills.read('prompt'), input);
      } catch (error) {
        const { message, hint = '' } = toSkillyardError(error);
        return toToolResult({ ok: false, content: `${message} ${hint}` });
      }
    };
  }

  server.registerTool(
    'search_skills',
    {
      description: SEARCH_SKILLS_TOOL.description,
      inputSchema: z.object({
        query: z.string().max(1000).optional().describe(query.description),
        limit: z.int().min(1).optional().describe(limit.description),
      }),
      annotations: READ_ONLY_ANNOTATIONS,
    },
    createToolHandler(callSearchTool),
  );
  const loadTool = server.registerTool(
    'load_skill',
    { inputSchema: z.object({ skill_name: skillNameSchema }), annotations: READ_ONLY_ANNOTATIONS },
    createToolHandler(callLoadTool),
  );
  server.registerTool(
    'read_skill_file',
    {
      description: READ_SKILL_FILE_TOOL.description,
      inputSchema: z.object({
        skill_name: skillNameSchema,
        path: z.string().describe(path.description),
      }),
      annotations: READ_ONLY_ANNOTATIONS,
    },
    createToolHandler(callReadTool),
  );
  return (snapshot: Snapshot) => {
    const description = buildLoadToolDescription(snapshot);
    if (description !== loadTool.description) loadTool.update({ description });
  };
}
