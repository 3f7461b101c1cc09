import { switchCommand } from '../switch-command.ts';

export const command = switchCommand('enable');
