import { createEnabledStateCommand } from '../enabled-state-command.ts';

export const command = createEnabledStateCommand('disable');
