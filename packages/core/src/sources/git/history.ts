import type { Session } from '../source.ts';
import { withRepository } from './repository.ts';
import type { GitSpec } from './spec.ts';

/** The number of commits fetched from each pin. */
const HISTORY_DEPTH = 250;

export interface CommitHistory {
  /** Newest first. For a subdirectory, only the commits that modify it. */
  commits: Array<{ id: string; subject: string }>;
  /** Whether the pin moves backwards, in which case `commits` are the removed commits. */
  isRollback: boolean;
  /** Whether a common ancestor of the two pins was found, so that no commit is missing. */
  isComplete: boolean;
}

/** The commits between two pins of a repository. */
export async function readHistory(spec: GitSpec, from: string, to: string, session: Session) {
  return withRepository(spec, session, async (repository): Promise<CommitHistory> => {
    if (!(await repository.fetchCommits([from, to], HISTORY_DEPTH)))
      await repository.searchHistory(to);
    async function listCommits(...args: string[]) {
      const chunks: Buffer[] = [];
      const command = ['rev-list', '--format=%s', ...args];
      await repository.run(command, { onOutput: (chunk) => chunks.push(chunk) });
      const matches = Buffer.concat(chunks)
        .toString()
        .matchAll(/^commit (-?)(\w+)\n(?:(?!commit -?[0-9a-f]{40,}\n)([^\n]*)\n)?/gm);
      return [...matches].map(([, boundary, id = '', subject = '']) => ({ boundary, id, subject }));
    }
    const newCommits = await listCommits('--boundary', `${from}..${to}`);
    const isRollback = newCommits.length === 0;
    const range = isRollback ? `${to}..${from}` : `${from}..${to}`;
    const commits = await listCommits(
      '--no-merges',
      `--max-count=${HISTORY_DEPTH}`,
      range,
      '--',
      ...(spec.directory ? [`:(literal)${spec.directory}`] : []),
    );
    return {
      commits: commits.map(({ id, subject }) => ({ id, subject })),
      isRollback,
      isComplete:
        (isRollback || newCommits.some(({ boundary }) => boundary)) &&
        commits.length < HISTORY_DEPTH,
    };
  });
}

/** Returns the URL of the page that compares two commits, for known hosts. */
export function buildCompareUrl({ host, repository }: GitSpec, from: string, to: string) {
  const page = new Map([
    ['github.com', `compare/${from}...${to}`],
    ['codeberg.org', `compare/${from}...${to}`],
    ['gitlab.com', `-/compare/${from}...${to}`],
    ['bitbucket.org', `branches/compare/${to}%0D${from}`],
  ]).get(host);
  return page && /^[\w./-]+$/.test(repository)
    ? `https://${host}/${repository}/${page}`
    : undefined;
}
