import { SkillyardError } from '../../base/errors.ts';
import type { GitSpec } from './spec.ts';

const PROGRESS_LINE = /^(?:remote: )?(?:\w+ (?:objects|deltas):|Total \d)/;
const FAILURE_KINDS: ReadonlyArray<[pattern: RegExp, code: string, reason: string, hint: string]> =
  [
    [
      /Host key verification failed/,
      'unauthorized',
      'ssh does not trust its host',
      'Connect to it once with ssh, to check and accept its key.',
    ],
    [
      /Authentication failed|could not read (?:Username|Password)|Permission denied \(|Access denied|error: 40[13]/i,
      'unauthorized',
      'authentication failed, or there is no such repository',
      'Check the name. For a private repository, set up a git credential helper or an ssh agent: Skillyard never asks for a password.',
    ],
    [
      /not appear to be a git repo|repository.* not found|not valid: is this a git|not exported/i,
      'not-found',
      'there is no repository there',
      'Check the URL, and that your account may read it. A directory starts with ./',
    ],
    [
      /unable to (?:access|connect|look up)|Could not resolve|Connection (?:refused|reset|timed out|closed)|early EOF/i,
      'network-error',
      'its host cannot be reached',
      'Check the network and the URL. --offline installs from the cache.',
    ],
  ];

/** Creates the error for a failed git command from its `stderr`. */
export function createGitError({ text }: GitSpec, stderr: string): SkillyardError {
  const [
    ,
    code = 'git-failed',
    reason = 'git failed',
    hint = 'Correct the problem that git reports.',
  ] = FAILURE_KINDS.find(([pattern]) => pattern.test(stderr)) ?? [];
  const lines = stderr.split(/[\r\n]+/).map((line) => line.trim());
  const details = lines.filter((line) => line !== '' && !PROGRESS_LINE.test(line)).slice(-6);
  return new SkillyardError(code, `Could not fetch ${text}: ${reason}.`, { hint, details });
}
