import { DRIVERS } from './drivers.ts';
import { SESSION_URL } from './relayed-agent.ts';
import { SERVER_DRIVERS } from './servers-drivers.ts';
import { createRemoteServerHandler } from './servers-mcp.ts';
import { SERVER_NAMES } from './servers-plugins.ts';
import { runSession } from './session.ts';

export const SERVER_ENV = { KIT_TOKEN: 'secret', KIT_NOTE: 'a note', KIT_OTHER_TOKEN: 'not named' };

/** Writes the agent's settings and the project's trust record to the user's home directory. */
export function setUpAgent(agent, user) {
  user.home.write(DRIVERS[agent].getLaunchOptions(SESSION_URL).files ?? {});
  SERVER_DRIVERS[agent]?.approve?.(user);
}

/** Has the model call each server, and returns the last request. */
export async function callServerTools(agent, { home }, project, names = SERVER_NAMES) {
  const { call, args, isReady, unsupportedServers } = SERVER_DRIVERS[agent];
  const pendingNames = [...names];
  function respond(request) {
    const [name] = pendingNames;
    if (name && !unsupportedServers.includes(name) && isReady?.(name, request) === false)
      return DRIVERS[agent].shell('sleep 0.3');
    return name && call(pendingNames.shift());
  }
  const options = { args, env: SERVER_ENV, respond, serve: createRemoteServerHandler() };
  // The home directory is already set up, and its settings files may contain managed entries.
  const requests = await runSession(agent, { project, home: { ...home, write() {} } }, options);
  return requests.at(-1);
}
