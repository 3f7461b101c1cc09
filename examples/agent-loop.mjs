// An agent loop on @skillyard/core, for any server that speaks the chat completions API.
//
//   MODEL_URL=http://localhost:11434/v1 MODEL=qwen3 node agent-loop.mjs "Deploy the site"
//
// Without MODEL_URL a mock replaces the model, so the loop runs with no account.
import {
  LOAD_SKILL_TOOL,
  openProject,
  READ_SKILL_FILE_TOOL,
  SEARCH_SKILLS_TOOL,
} from '@skillyard/core';

const MAX_TURNS = 20;
const TOOLS = [SEARCH_SKILLS_TOOL, LOAD_SKILL_TOOL, READ_SKILL_FILE_TOOL];

const task = process.argv.slice(2).join(' ');
const project = openProject();

/** @typedef {{ id: string, function: { name: string, arguments: string } }} ToolCall */
/** @typedef {{ role: string, content: string, tool_calls?: ToolCall[], tool_call_id?: string }} Message */

/** @type {Message[]} */
const messages = [{ role: 'user', content: task }];

for (let turn = 1; ; turn++) {
  if (turn > MAX_TURNS) throw new Error(`The model has not finished after ${MAX_TURNS} turns.`);
  // Rebuilt each turn, so edits apply immediately. Unchanged skills produce identical output.
  const { text } = await project.prompt({ format: 'proxyai', budget: 4000 });
  const system = { role: 'system', content: `You are a careful assistant.\n\n${text}` };
  const reply = await (process.env.MODEL_URL ? requestModelReply : createMockReply)([
    system,
    ...messages,
  ]);
  messages.push(reply);
  if (!reply.tool_calls?.length) {
    console.log(reply.content);
    break;
  }
  // The tool result contains the skill's instructions, so no other message is needed.
  for (const call of reply.tool_calls) {
    const { content } = await runTool(call).catch((error) => ({
      content: `${error.message} ${error.hint ?? ''}`,
    }));
    messages.push({ role: 'tool', tool_call_id: call.id, content });
  }
}
await project.close();

/**
 * A real host prompts its user for approval here.
 * @param {import('@skillyard/core').Skill} skill
 * @param {string} file
 */
function approveRead(skill, file = 'SKILL.md') {
  console.error(`Reading ${file} of ${skill.name}`);
  return true;
}

/**
 * @param {ToolCall} call
 * @returns {Promise<{ content: string }>}
 */
async function runTool({ function: { name, arguments: argumentsJson } }) {
  const input = JSON.parse(argumentsJson);
  if (name === SEARCH_SKILLS_TOOL.name) return project.handleSearchSkills(input);
  if (name === LOAD_SKILL_TOOL.name) return project.handleLoadSkill(input, approveRead);
  if (name === READ_SKILL_FILE_TOOL.name) return project.handleReadSkillFile(input, approveRead);
  return { content: `There is no tool called ${name}.` };
}

/**
 * @param {Message[]} conversation
 * @returns {Promise<Message>}
 */
async function requestModelReply(conversation) {
  const { MODEL_URL, MODEL, MODEL_KEY = '' } = process.env;
  const tools = TOOLS.map(({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }));
  const response = await fetch(`${MODEL_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${MODEL_KEY}` },
    body: JSON.stringify({ model: MODEL, messages: conversation, tools }),
  });
  if (!response.ok) throw new Error(`${response.status} from the model: ${await response.text()}`);
  return JSON.parse(await response.text()).choices[0].message;
}

/**
 * Loads the first skill that `task` mentions, then echoes the tool result.
 * @param {Message[]} conversation
 * @returns {Promise<Message>}
 */
async function createMockReply([system, , ...laterMessages]) {
  const skillNames = system?.content.match(/(?<=^- )\S+/gm) ?? [];
  const skill = skillNames.find((name) => task.toLowerCase().includes(name));
  if (!skill || laterMessages.length > 0) {
    const content =
      laterMessages.at(-1)?.content ?? `The task names none of: ${skillNames.join(', ')}`;
    return { role: 'assistant', content };
  }
  const call = { name: LOAD_SKILL_TOOL.name, arguments: JSON.stringify({ skill_name: skill }) };
  return { role: 'assistant', content: '', tool_calls: [{ id: '1', function: call }] };
}
