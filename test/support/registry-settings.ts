import { buildSkillFiles } from './archive.ts';
import { startRegistry } from './npm-registry.ts';
import { createSandbox } from './sandbox.ts';

export const formatVariable = (name) => `\${${name}}`;
export const formatScopeRegistryLine = ({ url }) => `@corp:registry=${url}\n`;
export const formatAuthTokenLine = ({ host }, value) => `//${host}/:_authToken=${value}\n`;
export const getDateDaysAgo = (days) => new Date(Date.now() - days * 86_400_000);

/**
 * Creates a workspace with one member, and three registries that all have `@corp/kit`: the user's
 * default registry, `a` and `b`. The package's versions are 30 days, 3 days and 1 hour old.
 */
export async function createWorkspaceWithRegistries(packageJson = {}) {
  const sandbox = await createSandbox();
  const { project, home, registry } = sandbox;
  const registries = { default: registry, a: await startRegistry(), b: await startRegistry() };
  for (const server of Object.values(registries)) {
    for (const [minor, days] of [30, 3, 1 / 24].entries()) {
      const files = buildSkillFiles({ deploy: 'Ship.' });
      server.publish('@corp/kit', `1.${minor}.0`, files, { time: getDateDaysAgo(days) });
    }
  }
  project.write({
    'package.json': JSON.stringify({ private: true, workspaces: ['apps/*'], ...packageJson }),
    'apps/web/package.json': '{"name":"@corp/web","version":"1.0.0"}',
  });
  return {
    ...sandbox,
    ...registries,
    member: project.at('apps/web'),
    /**
     * Writes files. A path that starts with `~/` is in the home directory. `~/.npmrc` keeps its
     * default registry.
     */
    write(files) {
      for (const [path, text] of Object.entries(files)) {
        const content = path === '~/.npmrc' ? `registry=${registry.url}\n${text}` : text;
        project.write({ [path.replace(/^~/, home.root)]: content });
      }
    },
    /**
     * Returns the registries queried for `@corp` since the last call, with their credentials, and
     * the tarball versions requested.
     */
    takeRequests() {
      const requests = Object.entries(registries).flatMap(([name, { requests }]) =>
        requests
          .splice(0)
          .flatMap((request) =>
            /^(?:@corp|-\/.*search)/.test(request.path) ? { name, ...request } : [],
          ),
      );
      const asked = requests.map(({ name, headers }) =>
        `${name} ${headers.authorization ?? ''}`.trim(),
      );
      const versions = requests.flatMap(({ path }) => /([\d.]+)\.tgz$/.exec(path)?.[1] ?? []);
      return { asked: [...new Set(asked)], versions: [...new Set(versions)] };
    },
  };
}
