import type { ContextOptions } from '@skillyard/core/base';
import type { OptionSpec } from './command.ts';
import { GLOBAL_OPTION } from './options.ts';

export interface HostOptions {
  global?: boolean;
  only?: string[];
  folder?: string[];
  userFolder?: string[];
  agentFolders?: boolean;
  home?: boolean;
}

/** Options of the commands that provide skills to another program. */
export const HOST_OPTIONS: readonly OptionSpec[] = [
  ['--only <skills...>', 'provide only these skills; enabled states are unchanged'],
  ['--folder <paths...>', 'additional skills directories, relative to the project root'],
  ['--user-folder <paths...>', 'additional skills directories with global priority'],
  ['--no-agent-folders', "omit the unmanaged skills in agents' directories"],
  ['--no-home', 'read and write nothing in your home directory'],
  GLOBAL_OPTION,
];

export function toContextOptions({
  folder,
  userFolder,
  agentFolders,
  home,
}: HostOptions): ContextOptions {
  return {
    folders: { project: folder, user: userFolder },
    agentFolders,
    ...(home === false && { home }),
  };
}
