// Compares Skillyard's registry with Verdaccio: reads, search, a large publish and memory, in one
// server run.
import { parseArgs } from 'node:util';
import { Pool } from 'undici';
import { makeExtension } from './fixtures.ts';
import { isolateNetwork } from './isolation.ts';
import { getPeerCommand, PEERS } from './peers.ts';
import {
  createCorpusExtension,
  getWordByRank,
  SKILLS_PER_EXTENSION,
  sampleWords,
} from './registry-corpus.ts';
import {
  computePercentile,
  PUBLISH_TABLE_HEADER,
  timeReadsDuringPublish,
} from './registry-publish.ts';
import {
  publishExtension,
  type RegistryServer,
  startSkillyard,
  startVerdaccio,
} from './registry-servers.ts';
import { type Cell, describeMachine, formatRatio, printTable } from './table.ts';
import { computeMedian, measureInterleaved } from './timing.ts';

const CONNECTION_COUNT = 16;
const DURATION_SECONDS = 3;
const ROUND_COUNT = 3;
const QUERY_COUNT = 500;
const PACKAGE_COUNT = 20;
const VERSIONS = ['1.0.0', '1.1.0', '1.2.0', '1.3.0', '2.0.0'];

interface ReadRequest {
  getPath(name: string): string;
  accept: string;
}

const READ_REQUESTS: Record<string, ReadRequest> = {
  'Full document': { getPath: (name) => `/${name}`, accept: 'application/json' },
  'Abbreviated document': {
    getPath: (name) => `/${name}`,
    accept: 'application/vnd.npm.install-v1+json',
  },
  Tarball: { getPath: (name) => `/${name}/-/${name}-2.0.0.tgz`, accept: '*/*' },
};

/** Measures requests per second. Each connection sends its next request after a complete response. */
async function measureRequestRate(
  server: RegistryServer,
  { getPath, accept }: ReadRequest,
  seconds: number,
): Promise<number> {
  const pool = new Pool(server.url, { connections: CONNECTION_COUNT });
  const headers = { ...server.headers, accept };
  const start = performance.now();
  let requestCount = 0;
  async function sendRequestsUntilDeadline(): Promise<void> {
    while (performance.now() - start < seconds * 1000) {
      const request = {
        method: 'GET',
        path: getPath(`kit-${requestCount++ % PACKAGE_COUNT}`),
        headers,
      } as const;
      const { statusCode, body } = await pool.request(request);
      await body.dump();
      if (statusCode !== 200) throw new Error(`${server.url}${request.path} gave ${statusCode}.`);
    }
  }
  await Promise.all(Array.from({ length: CONNECTION_COUNT }, sendRequestsUntilDeadline));
  const rate = (requestCount * 1000) / (performance.now() - start);
  await pool.close();
  return rate;
}

async function compareReads(
  skillyardServer: RegistryServer,
  verdaccioServer: RegistryServer,
): Promise<Cell[][]> {
  for (let index = 0; index < PACKAGE_COUNT; index++) {
    for (const version of VERSIONS) {
      const extension = makeExtension(`kit-${index}`, 3, version);
      await Promise.all([
        publishExtension(skillyardServer, extension),
        publishExtension(verdaccioServer, extension),
      ]);
    }
  }
  const rows: Cell[][] = [];
  for (const [label, readRequest] of Object.entries(READ_REQUESTS)) {
    for (const server of [skillyardServer, verdaccioServer])
      await measureRequestRate(server, readRequest, 1);
    const rates = await measureInterleaved(
      [skillyardServer, verdaccioServer],
      ROUND_COUNT,
      (server) => measureRequestRate(server, readRequest, DURATION_SECONDS),
    );
    const [skillyardRate = 0, verdaccioRate = 0] = [...rates.values()].map(computeMedian);
    rows.push([label, skillyardRate, verdaccioRate, formatRatio(skillyardRate, verdaccioRate)]);
  }
  return rows;
}

/** Each query is sent once, so none is served from the cache. */
async function timeSearches(
  { url, headers }: RegistryServer,
  label: string,
  queries: string[],
): Promise<Cell[]> {
  const times: number[] = [];
  const totals: number[] = [];
  for (const text of new Set(queries)) {
    const start = performance.now();
    const response = await fetch(`${url}/-/skillyard/search?${new URLSearchParams({ text })}`, {
      headers,
    });
    const { total, skills } = (await response.json()) as { total: number; skills: unknown[] };
    times.push(performance.now() - start);
    totals.push(total);
    if (skills.length !== Math.min(total, 20)) throw new Error(`Results are missing for: ${text}`);
  }
  const statistics = [
    computeMedian(times),
    computePercentile(times, 0.95),
    computePercentile(times, 1),
  ];
  return [label, times.length, computeMedian(totals), ...statistics];
}

async function publishCorpus(server: RegistryServer, skillCount: number): Promise<void> {
  console.error(`Publishing ${skillCount} skills`);
  let previous: Promise<void> | undefined;
  for (let index = 0; index < skillCount / SKILLS_PER_EXTENSION; index++) {
    const next = publishExtension(server, createCorpusExtension(index));
    await previous;
    previous = next;
  }
  await previous;
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: { quick: { type: 'boolean' }, database: { type: 'string' } },
  });
  const skillCount = values.quick ? 5000 : 100_000;
  const verdaccio = getPeerCommand('verdaccio');
  // From here on, a --database can be reached only through its Unix socket.
  isolateNetwork();
  const skillyardServer = await startSkillyard(
    values.database ? { DATABASE_URL: values.database } : {},
  );
  const verdaccioServer = await startVerdaccio(verdaccio);
  const start = performance.now();
  await publishCorpus(skillyardServer, skillCount);
  const seconds = (performance.now() - start) / 1000;

  const createQueries = (createQuery: (index: number) => string, length = QUERY_COUNT) =>
    Array.from({ length }, (_, index) => createQuery(index));
  const searches = [
    await timeSearches(
      skillyardServer,
      'One to three words',
      createQueries((index) => sampleWords(`query ${index}`, 1 + (index % 3)).join(' ')),
    ),
    await timeSearches(
      skillyardServer,
      'Pairs of the 40 commonest',
      createQueries((index) => `${getWordByRank(index + 1)} ${getWordByRank(40 - index)}`, 20),
    ),
    await timeSearches(
      skillyardServer,
      'The start of a word',
      createQueries((index) => getWordByRank(index + 1).slice(0, -1), 100),
    ),
  ];
  const reads = await compareReads(skillyardServer, verdaccioServer);
  const peakBefore = skillyardServer.getPeakMb();
  const paths = Object.values(READ_REQUESTS).map(({ getPath }) => getPath('kit-0'));
  const duringPublish = await timeReadsDuringPublish(skillyardServer, paths);
  const metrics = await (
    await fetch(`${skillyardServer.url}/-/metrics`, { headers: skillyardServer.headers })
  ).text();
  const downloadCount = /^skillyard_downloads_total (\d+)/m.exec(metrics)?.[1];

  const peerLabel = `Verdaccio ${PEERS.verdaccio.version}`;
  console.log(describeMachine());
  printTable(
    `Requests a second, with ${downloadCount} downloads counted`,
    ['Request', 'Skillyard', peerLabel, 'Ratio'],
    reads,
  );
  const header = ['Query', 'Queries', 'Median matches', 'p50 ms', 'p95 ms', 'Worst ms'];
  printTable(
    `Search in ${skillCount} skills, published in ${seconds.toFixed(0)} s`,
    header,
    searches,
  );
  printTable('Reads during a large publish', PUBLISH_TABLE_HEADER, [duringPublish]);
  const peaks = [peakBefore, skillyardServer.getPeakMb(), verdaccioServer.getPeakMb()];
  printTable('Peak memory, MB', ['Skillyard', 'With that publish', peerLabel], [peaks]);
  await Promise.all([skillyardServer.stop(), verdaccioServer.stop()]);
}
