// Times the registry's pages and commands for a small and a large package. docs/benchmarks.md has the method.
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { makeExtension, writeSkills } from './fixtures.ts';
import { commitAll, createBenchProject, isolateNetwork } from './isolation.ts';
import { timeReadsDuring } from './registry-publish.ts';
import { publishExtension, startSkillyard } from './registry-servers.ts';
import { createPlugin } from './source-steps.ts';
import { describeMachine, printTable } from './table.ts';

type Row = [label: string, ms: number, slowestRead: number];

async function timeCatalogOperations(skillCount: number): Promise<Row[]> {
  const server = await startSkillyard({});
  const [firstVersion, secondVersion] = [
    makeExtension('kit', skillCount),
    makeExtension('kit', skillCount, '1.1.0'),
  ];
  const otherPackages = [createPlugin(skillCount), makeExtension('small', 1)];
  for (const extension of [firstVersion, secondVersion, ...otherPackages])
    await publishExtension(server, extension);
  const upstream = createBenchProject();
  const commitRelease = ({ skills }: typeof firstVersion) => {
    writeSkills(`${upstream}/skills`, skills);
    commitAll(upstream);
  };

  const rows: Row[] = [];
  async function measure(label: string, expected: string, operation: () => Promise<string>) {
    let text = '';
    const { ms, times } = await timeReadsDuring(server, ['/small'], async () => {
      text = await operation();
    });
    assert.ok(text.includes(expected), `${label} does not show ${expected}: ${text.slice(-500)}`);
    rows.push([label, ms, Math.max(...times)]);
    return text;
  }
  const createPageFetcher = (path: string) => async () =>
    (await fetch(server.url + path, { headers: server.headers })).text();
  const createCommandRunner = (line: string) => async () =>
    (await server.runCommand(...line.split(' '))).stdout;

  const skill = 'kit-skill-000';
  // The first page request starts a worker thread.
  await createPageFetcher('/-/web/small')();
  await measure('Overview', skill, createPageFetcher('/-/web/kit'));
  await measure('The same again', skill, createPageFetcher('/-/web/kit'));
  await measure("A plugin's overview", 'subagent part-0', createPageFetcher('/-/web/parts'));
  await measure('One skill', skill, createPageFetcher(`/-/web/kit/skills/${skill}`));
  await measure('One file', skill, createPageFetcher(`/-/web/kit/files/skills/${skill}/SKILL.md`));
  await measure('Versions', '1.1.0', createPageFetcher('/-/web/kit/versions'));
  await measure('Diff, every skill rewritten', '<ins>', createPageFetcher('/-/web/kit/diff'));
  await measure('Metrics', 'skillyard_publishes_total 4', createPageFetcher('/-/metrics'));

  commitRelease(firstVersion);
  const source = `git+${pathToFileURL(upstream)}`;
  await measure('`import`', 'Imported', createCommandRunner(`import ${source} --as @acme/kit`));
  await measure('`sync`, nothing new', 'already here', createCommandRunner('sync'));
  await createCommandRunner('scope add @acme --owner bench --review')();
  commitRelease(secondVersion);
  await measure('`sync`, a new version', 'waits for review', createCommandRunner('sync'));
  const [review = ''] = /\/-\/reviews\/[\w-]+/.exec(await createPageFetcher('/-/reviews')()) ?? [];
  await measure('Review', '<ins>', createPageFetcher(review));
  await measure('`events`', '@acme/kit', createCommandRunner('events'));
  await server.stop();
  return rows;
}

export async function run(args: string[]): Promise<void> {
  const options = { skills: { type: 'string', default: '200,2000' } } as const;
  const sizes = parseArgs({ args, options }).values.skills.split(',').map(Number);
  isolateNetwork();
  console.log(describeMachine());
  const columns: Row[][] = [];
  for (const skillCount of sizes) columns.push(await timeCatalogOperations(skillCount));
  printTable(
    'Wall ms of one run, and the slowest read of a small document meanwhile, at the last size',
    [
      '',
      ...sizes.map((skillCount) => `${skillCount.toLocaleString('en-US')} skills`),
      'Slowest read',
    ],
    (columns.at(-1) ?? []).map(([label, , slowestReadMs], index) => [
      label,
      ...columns.map((rows) => rows[index]?.[1]),
      slowestReadMs,
    ]),
  );
}
