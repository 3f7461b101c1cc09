import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import type { Stream } from 'node:stream';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { builtCliPath } from '../checkout.ts';
import type { RunContext } from './timing.ts';

export interface EmbeddingScenario extends RunContext {
  label: string;
  count: number;
  /** The directory from which pi loads the same skills. */
  directory: string;
  /** The name and the SKILL.md of a skill that has references. */
  skill: string;
  edited: string;
}

export interface BenchmarkServer {
  /** Each request throws if its response is incorrect. */
  requests: Record<string, () => Promise<unknown>>;
  /** Requests that mutate state or follow a mutation. */
  changes: Record<string, () => Promise<unknown>>;
  /** In MB, after a garbage collection. */
  measureMemory(): Promise<{ heap: number; resident: number }>;
  stop(): unknown;
}

const MEMORY_REPORTER_URL = new URL('memory-reporter.mjs', import.meta.url).href;
const NODE_ARGS = ['--expose-gc', '--import', MEMORY_REPORTER_URL, builtCliPath];

async function readProcessMemory(pid: number | null | undefined, stderr: Stream | null) {
  assert.ok(pid && stderr);
  process.kill(pid, 'SIGUSR2');
  const { heapUsed, external, rss } = JSON.parse((await once(stderr, 'data'))[0]);
  return { heap: (heapUsed + external) / 1e6, resident: rss / 1e6 };
}

/** Creates a request that first edits one skill. Returns none for installed skills. */
function createPostEditRequest(
  { edited, label }: EmbeddingScenario,
  name: string,
  send: () => Promise<unknown>,
) {
  if (label.endsWith('installed')) return {};
  return {
    [`${name}, after an edit`]() {
      appendFileSync(edited, 'More.\n');
      return send();
    },
  };
}

/**
 * Starts `skillyard serve`. `send` returns the response body, and throws unless it contains
 * `expected`.
 */
export async function startServeProcess({ cwd, env }: RunContext) {
  const child = spawn(process.execPath, [...NODE_ARGS, 'serve', '--port', '0', '--json'], {
    cwd,
    env,
  });
  const { url, token } = JSON.parse((await once(child.stdout, 'data'))[0]);
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  async function send(path: string, expected: string, method = 'GET', body?: object) {
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const responseBody = Buffer.from(await response.arrayBuffer());
    if (!response.ok || !responseBody.includes(expected)) assert.fail(`${path}: ${responseBody}`);
    return responseBody;
  }
  return {
    send,
    measureMemory: () => readProcessMemory(child.pid, child.stderr),
    stop: () => child.kill(),
  };
}

export async function startHttp(scenario: EmbeddingScenario): Promise<BenchmarkServer> {
  const { skill } = scenario;
  const { send, measureMemory, stop } = await startServeProcess(scenario);
  const createGetRequest =
    (path: string, expected = skill) =>
    () =>
      send(path, expected);
  const [skillPath, getOverview] = [
    `/v1/agent/skills/${skill}`,
    createGetRequest('/settings/fragments/overview'),
  ];
  const names: string[] = JSON.parse(String(await send('/v1/agent/skills/enabled', skill)));
  let [enabled, includesLastSkill] = [true, true];
  return {
    requests: {
      'HTTP list': createGetRequest('/v1/agent/skills'),
      'HTTP enabled': createGetRequest('/v1/agent/skills/enabled'),
      'HTTP prompt': createGetRequest('/v1/agent/prompt'),
      'HTTP one skill': createGetRequest(skillPath),
      'HTTP files': createGetRequest(`${skillPath}/files`, 'run.sh'),
      'HTTP one file': createGetRequest(`${skillPath}/files/scripts/run.sh`),
      'HTTP parts': createGetRequest('/v1/agent/parts', '[]'),
      'HTTP conflicts': createGetRequest('/v1/agent/conflicts', '[]'),
      'HTTP part conflicts': createGetRequest('/v1/agent/part-conflicts', '[]'),
      'HTTP choices': createGetRequest('/v1/agent/choices', '[]'),
      'Page, overview': getOverview,
      'Page, one skill': createGetRequest(`/settings/fragments/skill/${skill}`),
    },
    changes: {
      ...createPostEditRequest(scenario, 'HTTP list', createGetRequest('/v1/agent/skills')),
      ...createPostEditRequest(scenario, 'Page, overview', getOverview),
      'HTTP switch one'() {
        enabled = !enabled;
        return send(skillPath, 'changed', 'PATCH', { enabled });
      },
      'HTTP set enabled'() {
        includesLastSkill = !includesLastSkill;
        const skills = includesLastSkill ? names : names.slice(0, -1);
        return send('/v1/agent/skills/enabled', skill, 'PUT', { skills });
      },
    },
    measureMemory,
    stop,
  };
}

export async function startMcp(scenario: EmbeddingScenario): Promise<BenchmarkServer> {
  const { cwd, env, skill } = scenario;
  const args = [...NODE_ARGS, 'mcp'];
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd,
    env,
    stderr: 'pipe',
  });
  const client = new Client({ name: 'bench', version: '1.0.0' });
  await client.connect(transport);
  const createToolCall = (name: string, input: Record<string, string>) => async () => {
    const result = await client.callTool({ name, arguments: input });
    assert.ok(!result.isError && JSON.stringify(result.content).includes(skill));
  };
  return {
    requests: {
      'MCP search': createToolCall('search_skills', { query: skill }),
      'MCP load': createToolCall('load_skill', { skill_name: skill }),
      'MCP read': createToolCall('read_skill_file', { skill_name: skill, path: 'scripts/run.sh' }),
    },
    changes: createPostEditRequest(
      scenario,
      'MCP search',
      createToolCall('search_skills', { query: skill }),
    ),
    measureMemory: () => readProcessMemory(transport.pid, transport.stderr),
    stop: () => client.close(),
  };
}

/**
 * Cycles through the server's requests, editing a skill periodically to invalidate its caches.
 * Samples memory at `checkpoints`.
 */
export async function runSoakTest(
  server: BenchmarkServer,
  { edited }: EmbeddingScenario,
  checkpoints: readonly number[],
) {
  const requests = Object.values(server.requests);
  const originalText = readFileSync(edited, 'utf8');
  const memorySamples = [];
  for (let sentCount = 1; sentCount <= Math.max(...checkpoints); sentCount++) {
    if (sentCount % 100 === 50) writeFileSync(edited, `${originalText}Edit ${sentCount}.\n`);
    await requests[sentCount % requests.length]?.();
    if (checkpoints.includes(sentCount)) memorySamples.push(await server.measureMemory());
  }
  writeFileSync(edited, originalText);
  return memorySamples;
}
