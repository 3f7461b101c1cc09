// `npm run bench -- <suite> [args]`. A suite is a file of this directory that exports `run(args)`.
const SUITES: Record<string, () => Promise<{ run(args: string[]): Promise<void> }>> = {
  install: () => import('./install.ts'),
  embedding: () => import('./embedding.ts'),
  search: () => import('./search.ts'),
  commands: () => import('./commands.ts'),
  monorepo: () => import('./monorepo.ts'),
  git: () => import('./git.ts'),
  vendored: () => import('./vendored.ts'),
  registry: () => import('./registry.ts'),
  catalog: () => import('./catalog.ts'),
  'git-status': () => import('./git-status.ts'),
};

const args = process.argv.slice(2);
const suiteName = args[0] && !args[0].startsWith('-') ? (args.shift() as string) : 'install';
const loadSuite = SUITES[suiteName];
if (!loadSuite) {
  console.error(`There is no suite "${suiteName}". Choose from: ${Object.keys(SUITES).join(', ')}`);
  process.exit(2);
}
await (await loadSuite()).run(args);
