// MCP servers respond to calls in each real agent.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listServerRows } from '../../packages/core/src/agents/components/rows.ts';
import { parseSettingsEntries } from '../../packages/core/src/agents/components/settings-entries.ts';
import { AGENTS } from '../../packages/core/src/agents/table.ts';
import { createSandbox } from '../support/sandbox.ts';
import { readAgentOutput } from './clients.ts';
import { getAgentId } from './programs.ts';
import { SESSION_URL } from './relayed-agent.ts';
import { callServerTools, SERVER_ENV, setUpAgent } from './servers-calls.ts';
import { SERVER_DRIVERS } from './servers-drivers.ts';
import { parseReports } from './servers-mcp.ts';
import { installServers, LITERAL_VALUE, SERVER_NAMES } from './servers-plugins.ts';

async function createAgentUser(program) {
  const user = await createSandbox();
  setUpAgent(program, user);
  return user;
}

/** Has the agent add a server to the global settings file that contains the managed entries. */
async function addUnmanagedServer(program, env) {
  const user = await createAgentUser(program);
  await installServers(user, 'global');
  const row = listServerRows().find((serverRow) => serverRow.agent === getAgentId(program));
  const file = posix.join(
    AGENTS.find(({ id }) => id === getAgentId(program)).global,
    '..',
    row.global.at(-1),
  );
  const readServers = () => Object.fromEntries(parseSettingsEntries(row, user.home.read(file)));
  const before = readServers();
  await readAgentOutput(
    program,
    ['mcp', 'add', ...SERVER_DRIVERS[program].add],
    user.project.withEnv(env),
  );
  return { user, readServers, before };
}

function expectServerReports(program, request, directory) {
  const reports = parseReports(request);
  const supportedNames = SERVER_NAMES.filter(
    (name) => !SERVER_DRIVERS[program].unsupportedServers.includes(name),
  );
  expect(Object.keys(reports).sort(), `${request.tools}`).toEqual(supportedNames.sort());

  const { PLUGIN_ROOT, PLUGIN_DATA } = reports.portable?.env ?? {};
  const expandedHeaders = { token: 'Bearer secret', note: 'a note' };
  const expected = {
    portable: {
      args: [`${PLUGIN_ROOT}/a`, LITERAL_VALUE],
      env: { KIT_CACHE: `${PLUGIN_DATA}/cache` },
      cwd: PLUGIN_ROOT,
    },
    literal: { note: LITERAL_VALUE },
    plain: { note: '!echo plain' },
    native: { args: ['default'], env: { KIT_GIVEN: 'is secret' }, cwd: directory.root },
    remote: expandedHeaders,
    legacy: expandedHeaders,
  };
  for (const name of supportedNames) expect(reports[name], name).toMatchObject(expected[name]);
  expect(existsSync(`${PLUGIN_ROOT}/server.cjs`) && existsSync(PLUGIN_DATA)).toBe(true);
  if (program === 'codex' || program === 'gemini') {
    expect(reports.native.env).not.toHaveProperty('KIT_OTHER_TOKEN');
    expect(reports.portable.env).not.toHaveProperty('KIT_TOKEN');
  }
}

describe('MCP servers', () => {
  const programs = Object.keys(SERVER_DRIVERS);

  describe.each(programs)('%s', (program) => {
    test.each([
      ['project', '.'],
      ['project', 'src/deep'],
      ['global', 'src/deep'],
    ])('%s servers, started in %s', async (scope, path) => {
      const user = await createAgentUser(program);
      await installServers(user, scope);
      const directory = user.project.at(path);
      const request = await callServerTools(program, user, directory);
      const isRead =
        scope === 'global' || path === '.' || SERVER_DRIVERS[program].searchesAncestors;
      if (isRead) expectServerReports(program, request, directory);
      else expect(parseReports(request)).toEqual({});
    });

    if (program === 'claude') return;
    test('managed entries remain managed when the agent adds a server to the file', async () => {
      const { user, readServers, before } = await addUnmanagedServer(
        program,
        program === 'gemini' ? {} : SERVER_ENV,
      );
      const { addedKey = 'mine' } = SERVER_DRIVERS[program];
      const { [addedKey]: addedEntry, ...managedEntries } = readServers();
      expect(addedEntry.isManaged).toBe(false);
      expect(managedEntries).toEqual(before);
      await user.project.ok('remove', '-g', 'kit', 'open');
      expect(Object.keys(readServers())).toEqual([addedKey]);
    });
  });

  // Known bug: Skillyard writes an SSE server for OpenCode, and only version 1 supports that
  // transport.
  test.fails('OpenCode 2 connects to each server that Skillyard writes for it', async () => {
    const user = await createAgentUser('opencode2');
    await installServers(user, 'project');
    const { mcp } = user.project.readJson('.opencode/opencode.json');
    const reports = parseReports(await callServerTools('opencode2', user, user.project));
    expect(Object.keys(reports).sort()).toEqual(Object.keys(mcp).sort());
  });

  test('check fails once Gemini CLI has saved the values of variables, and install restores them', async () => {
    const { user, readServers, before } = await addUnmanagedServer('gemini', SERVER_ENV);
    expect(readServers().remote.value.headers.Authorization).toBe('Bearer secret');
    const { stdout } = await user.project.run('check', '-g', '--json');
    const errors = JSON.parse(stdout).diagnostics.filter(({ severity }) => severity === 'error');
    expect(errors.map(({ code }) => code)).toEqual(Array(3).fill('bad-settings'));
    await user.project.withEnv(SERVER_ENV).ok('install', '-g');
    expect(readServers()).toMatchObject(before);
    await user.project.ok('check', '-g');
  });

  test('with a .mcp.json, Copilot CLI and Claude Code each get a server once', async () => {
    const user = await createAgentUser('copilot');
    const mine = { type: 'http', url: `${SESSION_URL}/mcp/mine` };
    user.project.write({ '.mcp.json': JSON.stringify({ mcpServers: { mine } }) });
    await installServers(user, 'project');
    expectServerReports(
      'copilot',
      await callServerTools('copilot', user, user.project),
      user.project,
    );
    SERVER_DRIVERS.claude.approve(user);
    const request = await callServerTools('claude', user, user.project);
    expectServerReports('claude', request, user.project);
    const nonPluginTools = request.text.match(/mcp__(?!plugin_)\w+__report/g);
    expect(new Set(nonPluginTools)).toEqual(new Set(['mcp__mine__report']));
  });
});
