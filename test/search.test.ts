import { expect, test } from 'vitest';
import { startRegistry } from './support/npm-registry.ts';
import { createSandbox } from './support/sandbox.ts';

/** Makes `registry` respond to `route` with `body`, and returns the queries that it receives. */
function stubRoute(registry, route, body, status = 200) {
  const queries = [];
  registry.intercept = (request, response) => {
    const { pathname, searchParams } = new URL(request.url, registry.url);
    if (pathname !== route) return false;
    queries.push({ ...Object.fromEntries(searchParams), token: request.headers.authorization });
    return response.writeHead(status).end(JSON.stringify(body));
  };
  return queries;
}

const createSearchHit = (name, extension, description = 'Ships it.') => ({
  name,
  description,
  extension: { name: extension, version: '1.0.0' },
});

test('shows each skill with its install command, and escapes control characters', async () => {
  const { project, registry } = await createSandbox();
  const skills = [
    createSearchHit('deploy', '@acme/kit', 'One\n\x1b[2Jtwo'),
    createSearchHit('evil', 'x; rm -rf ~'),
  ];
  const queries = stubRoute(registry, '/-/skillyard/search', { total: 9, skills });
  const { stdout, stderr } = await project.ok('search', 'ship', 'a&b', '--limit', '2');
  expect(stdout).toBe('deploy  @acme/kit@1.0.0\n  One \\u001b[2Jtwo\n  skillyard add @acme/kit\n');
  expect(stderr).toContain('1 of 8');
  expect(queries).toEqual([{ text: 'ship a&b', size: '2', from: '0' }]);
});

test("queries a scope's registry with its token, and an npm registry through npm's search", async () => {
  const { project, home, registry } = await createSandbox();
  const teamRegistry = await startRegistry();
  home.write({
    '.npmrc': `registry=${registry.url}\n@team:registry=${teamRegistry.url}\n//${teamRegistry.host}/:_authToken=t`,
  });
  const teamQueries = stubRoute(teamRegistry, '/-/skillyard/search', {
    total: 1,
    skills: [createSearchHit('a', '@team/kit')],
  });
  const packages = [
    { name: 'library' },
    { name: '@team/squatted' },
    { name: 'kit', keywords: ['agent-skills'] },
  ];
  const queries = stubRoute(registry, '/-/v1/search', {
    objects: packages.map((packageRecord) => ({ package: packageRecord })),
  });
  const { results } = await project.json('search', 'a');
  expect(results.map(({ install }) => install.split(' ')[2])).toEqual([
    '@team/kit',
    'kit',
    'library',
  ]);
  expect([teamQueries[0].token, queries[0].token]).toEqual(['Bearer t', undefined]);

  teamRegistry.intercept = (_, response) => response.writeHead(401).end('{}');
  const partialResult = await project.reportsFailure('search', 'a');
  expect(partialResult.stdout).toContain('skillyard add kit');
  expect(partialResult.stderr).toContain(teamRegistry.host);
  await project.ok('search', 'a', '--registry', registry.url);
});

test('distinguishes no results from unsupported search and from a usage error', async () => {
  const { project, registry } = await createSandbox();
  await project.fails('search-unsupported', 'search', 'a');
  stubRoute(registry, '/-/skillyard/search', { total: 0, skills: [] });
  expect(await project.ok('search', 'a')).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('Nothing matches'),
  });
  await project.failsUsage('search', 'a', '--limit', '0');
});
