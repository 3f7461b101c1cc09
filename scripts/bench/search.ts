// Measures how often the library's search finds an expected skill. docs/benchmarks.md names the
// collections.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkoutRoot } from '../checkout.ts';
import { createBenchProject } from './isolation.ts';
import { printTable } from './table.ts';

/** Each line has a query, a `|`, and the names of the expected skills. */
const QUERIES_FILE = new URL('search-requests.txt', import.meta.url);

export async function run(directories: string[]): Promise<void> {
  if (directories.length === 0) throw new Error('Pass the directories of the collections.');
  const library = pathToFileURL(resolve(checkoutRoot, 'packages/core/dist/index.js')).href;
  const { openProject }: typeof import('../../packages/core/src/index.ts') = await import(library);
  const userDirectories = directories.map((directory) =>
    resolve(process.env.INIT_CWD ?? '.', directory),
  );
  const project = openProject({
    cwd: createBenchProject(),
    home: false,
    folders: { user: userDirectories },
  });
  const ranks: number[] = [];
  for (const line of readFileSync(QUERIES_FILE, 'utf8').trim().split('\n')) {
    const [query = '', expectedNames = ''] = line.split('|');
    const hits = await project.search(query);
    ranks.push(hits.findIndex(({ name }) => expectedNames.split(' ').includes(name)));
  }
  const formatTopCount = (count: number) =>
    `${ranks.filter((rank) => rank >= 0 && rank < count).length}`;
  const { skills } = await project.prompt();
  printTable(
    'Requests for which a right skill is found',
    ['Skills', 'Requests', 'First', 'In the first five'],
    [[`${skills.length}`, `${ranks.length}`, formatTopCount(1), formatTopCount(5)]],
  );
}
