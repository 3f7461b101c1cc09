// Queries the real agents for the skills they discover. None needs an account or a network.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { inject } from 'vitest';
import { createTempDirectory } from '../support/sandbox.ts';
import { buildInvocation } from './invocation.ts';

/** The command prefix through which OpenCode 2 lists skills and runs a command. */
export const OPENCODE_CLIENT = [process.execPath, join(import.meta.dirname, 'opencode-client.mjs')];

function spawnAgent(program, args, directory, stdio, wrapper) {
  const cacheDirectory = inject('cacheDirectory');
  const [file, rest, options] = buildInvocation(program, args, directory, {
    cacheDirectory,
    wrapper,
  });
  return spawn(file, rest, { ...options, stdio });
}

/** Redirects stdout to a file, because some agents exit before a pipe has drained. */
export async function readAgentOutput(name, args, directory, wrapper) {
  const file = join(createTempDirectory(), 'output');
  const descriptor = openSync(file, 'w');
  const child = spawnAgent(name, args, directory, ['ignore', descriptor, 'pipe'], wrapper);
  closeSync(descriptor);
  const [[code], stderr] = await Promise.all([once(child, 'exit'), text(child.stderr)]);
  if (code !== 0) throw new Error(`${name} exited with ${code}:\n${stderr}`);
  return readFileSync(file, 'utf8');
}

/**
 * Sends `firstMessage` as a JSON line, and passes each response to `onMessage` until it returns a
 * result.
 */
async function exchangeMessages(name, args, directory, firstMessage, onMessage) {
  const child = spawnAgent(name, args, directory, 'pipe');
  const [exited, stderr] = [once(child, 'exit'), text(child.stderr)];
  const sendMessage = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  let result: unknown;
  sendMessage(firstMessage);
  for await (const line of createInterface(child.stdout)) {
    result ??= line.startsWith('{') ? onMessage(JSON.parse(line), sendMessage) : undefined;
    if (result) child.stdin.end();
  }
  await exited;
  if (!result) throw new Error(`${name} sent no response:\n${await stderr}`);
  return result;
}

/** Sends Claude Code a control request for each of `subtypes` in order, and returns the responses. */
export function sendClaudeRequests(directory, subtypes, args = []) {
  const formats = ['--input-format', 'stream-json', '--output-format', 'stream-json'];
  const responses = [];
  const createNextRequest = () => ({
    type: 'control_request',
    request_id: String(responses.length),
    request: { subtype: subtypes[responses.length] },
  });
  return exchangeMessages(
    'claude',
    ['-p', '--verbose', ...formats, ...args],
    directory,
    createNextRequest(),
    (message, sendMessage) => {
      if (message.type !== 'control_response') return undefined;
      return responses.push(message.response.response) === subtypes.length
        ? responses
        : void sendMessage(createNextRequest());
    },
  );
}

/**
 * By pinned package name: a function that lists `{ name, description }` of each skill in a
 * directory.
 */
export const CLIENTS = {
  async claude(directory) {
    const [{ commands }] = await sendClaudeRequests(directory, ['initialize']);
    return commands.filter((command) => !command.builtin);
  },

  async codex(directory) {
    const clientInfo = { name: 'conformance', version: '1' };
    const initializeRequest = { id: 1, method: 'initialize', params: { clientInfo } };
    const skills = await exchangeMessages(
      'codex',
      ['app-server'],
      directory,
      initializeRequest,
      (message, sendMessage) => {
        if (message.id === 1) {
          sendMessage({ method: 'initialized' });
          sendMessage({
            id: 2,
            method: 'skills/list',
            params: { cwds: [directory.root], forceReload: true },
          });
        }
        return message.id === 2 ? message.result.data[0].skills : undefined;
      },
    );
    return skills.filter((skill) => skill.scope !== 'system');
  },

  async gemini(directory) {
    const trustedDirectory = directory.withEnv({ GEMINI_CLI_TRUST_WORKSPACE: 'true' });
    const output = await readAgentOutput('gemini', ['skills', 'list'], trustedDirectory);
    const entries = output.matchAll(
      /^(?<name>\S+) \[Enabled\]\n\s*Description: (?<description>.*)/gm,
    );
    return [...entries].map((entry) => entry.groups);
  },

  async copilot(directory) {
    const skills = JSON.parse(
      await readAgentOutput('copilot', ['skill', 'list', '--json'], directory),
    );
    return skills.filter((skill) => skill.source !== 'builtin');
  },

  async opencode(directory) {
    const skills = JSON.parse(await readAgentOutput('opencode', ['debug', 'skill'], directory));
    return skills.filter((skill) => skill.location !== '<built-in>');
  },

  async opencode2(directory) {
    const output = await readAgentOutput('opencode2', ['list-skills'], directory, OPENCODE_CLIENT);
    // The model loads a skill by its `id`, which is the name of its directory.
    return JSON.parse(output)
      .filter(({ path }) => !path.startsWith('/builtin/'))
      .map(({ id, description }) => ({ name: id, description }));
  },

  async pi(directory) {
    const args = ['--mode', 'rpc', '--no-session', '--offline', '--approve'];
    const commands = await exchangeMessages(
      'pi',
      args,
      directory,
      { id: '1', type: 'get_commands' },
      (message) => (message.id === '1' ? message.data.commands : undefined),
    );
    return commands
      .filter((command) => command.source === 'skill')
      .map((command) => ({ ...command, name: command.name.slice('skill:'.length) }));
  },

  async cline(directory) {
    return JSON.parse(await readAgentOutput('cline', ['config', 'skills', '--json'], directory));
  },
};
