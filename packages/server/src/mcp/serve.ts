import type { Readable, Writable } from 'node:stream';
import { McpServer } from '@modelcontextprotocol/server';
import { SkillsExtension } from '@modelcontextprotocol/server/ext/skills';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { getErrorMessage } from '@skillyard/core/base';
import { SKILL_FILE } from '@skillyard/core/kinds';
import type { SkillChanges } from '@skillyard/core/runtime';
import type { ServedSkills } from '../served-skills.ts';
import { buildSkillUri, createSkillSource } from './resources.ts';
import { registerTools } from './tools.ts';

const INSTRUCTIONS =
  'Skills are instructions for particular tasks. Before a task, look for one with search_skills, then follow what load_skill gives.';

async function createServer(skills: ServedSkills, version: string, isLegacy: boolean) {
  const extension = new SkillsExtension({
    source: createSkillSource(skills),
    onWarning: ({ path, message }) => skills.warn(`${path}: ${message}`),
  });
  const server = new McpServer(
    { name: 'skillyard', version },
    {
      instructions: INSTRUCTIONS,
      capabilities: { resources: { subscribe: true, listChanged: true } },
      extensions: [extension],
    },
  );
  const updateToolDescriptions = registerTools(server, skills);
  updateToolDescriptions(await skills.read());

  // From protocol revision 2026-07-28, the SDK tracks subscriptions and drops notifications without
  // a subscriber.
  const subscribedUris = new Set<string>();
  server.server.setRequestHandler('resources/subscribe', ({ params }) => {
    subscribedUris.add(params.uri);
    return {};
  });
  server.server.setRequestHandler('resources/unsubscribe', ({ params }) => {
    subscribedUris.delete(params.uri);
    return {};
  });

  async function notifyChanges({ added, changed, removed }: SkillChanges): Promise<void> {
    const snapshot = await skills.read();
    if (!server.isConnected()) return;
    updateToolDescriptions(snapshot);
    server.sendResourceListChanged();
    for (const name of [...added, ...changed, ...removed]) {
      const { scripts = [], references = [] } =
        snapshot.catalog.resolutions.get(name)?.winner.summary ?? {};
      for (const path of [SKILL_FILE, ...scripts, ...references]) {
        const uri = buildSkillUri(name, path);
        if (!isLegacy || subscribedUris.has(uri)) await server.server.sendResourceUpdated({ uri });
      }
    }
  }
  return { server, notifyChanges };
}

/**
 * Serves MCP in the client's protocol revision. Returns a function that stops the change
 * notifications.
 */
export function serveMcp(skills: ServedSkills, version: string, input: Readable, output: Writable) {
  const logError = (error: unknown) => skills.warn(getErrorMessage(error));
  let currentServer: Awaited<ReturnType<typeof createServer>> | undefined;
  serveStdio(
    async ({ era }) => {
      currentServer = await createServer(skills, version, era === 'legacy');
      return currentServer.server;
    },
    { transport: new StdioServerTransport(input, output), onerror: logError },
  );
  return skills.watch((changes) => currentServer?.notifyChanges(changes).catch(logError));
}
