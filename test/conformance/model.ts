// Runs a real agent against a model whose turns the test scripts.
import { EventEmitter, on } from 'node:events';
import { json } from 'node:stream/consumers';
import { DRIVERS } from './drivers.ts';
import { formatServerSentEvent, joinStringValues } from './protocols/protocol.ts';
import { SESSION_URL, startRelayedAgent } from './relayed-agent.ts';

const FINAL_TURN = { text: 'Done.' };

/**
 * Serves a driver's protocol. `turns` yields `[{ request, respond }]` for each turn of the main
 * thread.
 */
function createModel({ protocol, shell }) {
  const emitter = new EventEmitter();
  let turnCount = 0;
  async function handleRequest(httpRequest, response) {
    if (!protocol.path.test(httpRequest.url.split('?')[0])) return response.writeHead(404).end();
    const request = await json(httpRequest);
    const respond = (turn) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(
        protocol.buildEvents(turn, `turn_${++turnCount}`).map(formatServerSentEvent).join(''),
      );
    };
    // An auxiliary request, such as one for the conversation's title, has no shell tool.
    if (protocol.getToolNames(request)?.includes(shell('').tool))
      emitter.emit('turn', { request, respond });
    else respond(FINAL_TURN);
  }
  return { handleRequest, turns: on(emitter, 'turn') };
}

/**
 * Starts an agent in `project`, with network access only to the model. `prompt` is the text of its
 * first request, `call` runs a tool and returns the tool's output, and `end` finishes the session.
 */
export async function startAgent(name, { project, home }, extraArgs = []) {
  const driver = DRIVERS[name];
  const { handleRequest, turns } = createModel(driver);
  const { args, env, files = {} } = driver.getLaunchOptions(SESSION_URL);
  home.write(files);
  const { exited } = await startRelayedAgent(name, [...args, ...extraArgs], project.withEnv(env), {
    handleRequest,
  });

  async function waitForTurn() {
    const { value, code, stdout, stderr } = await Promise.race([turns.next(), exited]);
    if (!value) throw new Error(`${name} exited with ${code}:\n${stdout}${stderr}`);
    return value[0];
  }

  let turn = await waitForTurn();
  return {
    prompt: joinStringValues(turn.request),
    async call(toolCall) {
      turn.respond(toolCall);
      turn = await waitForTurn();
      return joinStringValues(driver.protocol.getNewItems(turn.request));
    },
    async end() {
      turn.respond(FINAL_TURN);
      await exited;
    },
  };
}
