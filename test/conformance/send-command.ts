import { COMPONENT_DRIVERS } from './components-drivers.ts';
import { DRIVERS } from './drivers.ts';
import { runSession } from './session.ts';

/** Runs the command `line`, such as `/greet ann`, and returns the text of the first request. */
export async function sendCommand(program, user, line) {
  const { command, commandWrapper } = COMPONENT_DRIVERS[program];
  const calls = [DRIVERS[program].read(user.project.path('notes.txt'))];
  const [{ text }] = await runSession(program, user, {
    args: command(line),
    wrapper: commandWrapper,
    respond: () => calls.shift(),
  });
  return text;
}
