import { COMPONENT_DRIVERS } from './components-drivers.ts';
import { runSession } from './session.ts';

/**
 * Has the model start each subagent in `names`, which calls `firstCall`. Returns each one's first
 * request.
 */
export async function runSubagents(agent, user, names, { firstCall } = {}) {
  const driver = COMPONENT_DRIVERS[agent];
  const calls = names.map(driver.delegate);
  const firstRequests = {};
  let resolveStarted: (value?: unknown) => void;
  const subagentStarted = new Promise((resolve) => {
    resolveStarted = resolve;
  });
  async function respond(request) {
    const name = request.text.match(/Instructions of (\w+)/)?.[1] ?? 'main';
    const isFirst = !firstRequests[name];
    firstRequests[name] ??= request;
    if (name !== 'main') {
      resolveStarted();
      return (isFirst && firstCall) || driver.finish;
    }
    if (calls.length === 0 && names.length > 0 && driver.runsInBackground) await subagentStarted;
    return calls.shift();
  }
  await runSession(agent, user, { args: driver.args, respond });
  return firstRequests;
}
