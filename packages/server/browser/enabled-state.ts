import { getErrorLines, showMessage } from './messages.ts';
import { sendRequest } from './request.ts';
import { enqueueChange } from './views.ts';

const latestBodies = new WeakMap<HTMLInputElement, object>();

/**
 * Sends the state of a toggled checkbox to the server. `defaultChecked` holds the last state that
 * the server confirmed.
 */
export function sendEnabledState(input: HTMLInputElement): Promise<void> {
  const { name, dataset } = input;
  const body = { enabled: input.checked };
  latestBodies.set(input, body);
  return enqueueChange(async () => {
    try {
      const path = `/v1/agent/${dataset.route}/${encodeURIComponent(name)}`;
      const response = await sendRequest(path, { method: 'PATCH', body });
      const { notes }: { notes: string[] } = await response.json();
      input.defaultChecked = body.enabled;
      showMessage(name, notes, 'warn');
    } catch (error) {
      const action = body.enabled ? 'enable' : 'disable';
      showMessage(name, [`Could not ${action} "${name}".`, ...getErrorLines(error)], 'bad');
    }
    if (latestBodies.get(input) === body) input.checked = input.defaultChecked;
  });
}
