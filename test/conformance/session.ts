// Runs a real agent once, and records every model request, including those of subagents.
import { json } from 'node:stream/consumers';
import { expect } from 'vitest';
import { DRIVERS } from './drivers.ts';
import { formatServerSentEvent, joinStringValues } from './protocols/protocol.ts';
import { SESSION_URL, startRelayedAgent } from './relayed-agent.ts';

/** Codex expects a tool's namespace in a separate field. */
const withNamespace = (data, namespace) =>
  data.item && namespace ? { ...data, item: { ...data.item, namespace } } : data;

/**
 * Runs an agent until it exits, and returns `{ text, tools }` of each request that has tools.
 * `args` rewrites the driver's arguments, and `respond` may return a tool call for a request.
 * `serve` handles other paths of `SESSION_URL`, and `wrapper` is a command prefix.
 */
export async function runSession(name, { project, home }, { args, env, respond, serve, wrapper }) {
  const { protocol, getLaunchOptions } = DRIVERS[name];
  const requests = [];
  async function handleRequest(httpRequest, response) {
    if (!protocol.path.test(httpRequest.url.replace(/\?.*/, '')))
      return serve ? serve(httpRequest, response) : response.writeHead(404).end();
    const body = await json(httpRequest);
    const request = { text: joinStringValues(body), tools: protocol.getToolNames(body) ?? [] };
    const id = `turn_${requests.push(request)}`;
    const turn = (request.tools.length > 0 && (await respond?.(request))) || { text: 'Done.' };
    const events = protocol
      .buildEvents(turn, id)
      .map((data) => formatServerSentEvent(withNamespace(data, turn.namespace)));
    response.setHeader('content-type', 'text/event-stream').end(events.join(''));
  }

  const defaults = getLaunchOptions(SESSION_URL);
  home.write(defaults.files ?? {});
  const { exited } = await startRelayedAgent(
    name,
    args?.(defaults.args) ?? defaults.args,
    project.withEnv({ ...defaults.env, ...env }),
    { handleRequest, wrapper },
  );
  const { stdout, stderr } = await exited;
  const toolRequests = requests.filter(({ tools }) => tools.length > 0);
  expect(
    toolRequests,
    `${name} sent the model no request with tools:\n${stdout}${stderr}`,
  ).not.toEqual([]);
  return toolRequests;
}
