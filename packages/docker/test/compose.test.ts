import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, repositoryRoot, writeFiles } from '../../../test/support/sandbox.ts';
import { interpolate } from '../skills/docker/scripts/lib/variables.mjs';

const scriptPath = join(repositoryRoot, 'packages/docker/skills/docker/scripts/compose.mjs');

function createComposeProject(files, { env = {}, cwd = '.' } = {}) {
  const root = createTempDirectory();
  writeFiles(root, files);
  const runScript = (...args) =>
    spawnSync(process.execPath, [scriptPath, ...args], {
      cwd: join(root, cwd),
      env,
      encoding: 'utf8',
    });
  const readProject = (...args) => {
    const { stdout, stderr } = runScript('--json', ...args);
    expect(stderr).toBe('');
    const result = JSON.parse(stdout.replaceAll(root, ''));
    return {
      ...result,
      ...Object.fromEntries(result.services.map((service) => [service.name, service])),
    };
  };
  return { runScript, readProject };
}

const COMPOSE_YAML = `x-app: &app
  build: { context: ./api, target: dev }
  environment:
    DB_PASSWORD: \${DB_PASSWORD:?}
services:
  proxy:
    image: nginx:\${NGINX:-1.10}
    volumes: ["./api:/www:ro"]
  api:
    <<: *app
    ports:
    - 8000:80 # a comment
    - { target: 53, published: "5353", protocol: udp }
    volumes:
      - type: bind
        source: ./api
        target: /srv/
      - /srv/node_modules
    depends_on:
      db: { condition: service_healthy }
  seed:
    <<: [*app]
    profiles: [tools]
  db:
    image: postgres
    volumes: [data:/var/lib/postgresql/data]
`;
const FILES = { 'compose.yaml': COMPOSE_YAML, 'api/tests/a.py': '', 'api/node_modules/x': '' };

test('finds the project from a sub-folder, and the service that mounts it', () => {
  const { routes, api, proxy } = createComposeProject(FILES, { cwd: 'api/tests' }).readProject();
  expect(routes.map(({ service, via }) => `${service} ${via}`)).toEqual([
    'api bind',
    'proxy bind',
    'seed build',
  ]);
  expect(routes[0].exec).toBe('docker compose exec -T -w /srv/tests api');
  expect(routes[2].run).toBe('docker compose run --rm --build -T seed');
  expect(api).toMatchObject({
    build: { context: '/api', target: 'dev' },
    ports: ['8000:80', '5353:53/udp'],
    dependsOn: ['db'],
  });
  expect(proxy.image).toBe('nginx:1.10');
});

test('reports a volume that shadows a path, and a missing required variable', () => {
  const { stdout } = createComposeProject(FILES).runScript('api/node_modules/x');
  expect(stdout).toContain('api: not at all, since another mount covers /srv/node_modules');
  expect(stdout).toContain('DB_PASSWORD is not set; docker compose refuses');
});

test('reads .env with lower priority than the shell, and prints no environment value', () => {
  const files = {
    ...FILES,
    '.env': '\ufeffexport NGINX="2" # two\r\nDB_PASSWORD=hunter2\r\nCOMPOSE_PROFILES=tools\r\n',
  };
  const result = createComposeProject(files).readProject();
  expect(result).toMatchObject({
    proxy: { image: 'nginx:2' },
    seed: { active: true },
    warnings: [],
  });
  expect(JSON.stringify(result)).not.toContain('hunter2');
  expect(createComposeProject(files, { env: { NGINX: '3' } }).readProject().proxy.image).toBe(
    'nginx:3',
  );
});

test('a byte order mark and CRLF change nothing', () => {
  const windowsFiles = {
    ...FILES,
    'compose.yaml': `\ufeff${COMPOSE_YAML.replaceAll('\n', '\r\n')}`,
  };
  expect(createComposeProject(windowsFiles).readProject()).toEqual(
    createComposeProject(FILES).readProject(),
  );
});

test('merges the override file, unless files are named', () => {
  const override = `services:
  api:
    ports: !override ["9000:80"]
    volumes: [./other:/srv]
    depends_on: !reset []
  proxy: !reset null`;
  const { readProject } = createComposeProject({ ...FILES, 'compose.override.yml': override });
  const { api, proxy } = readProject();
  expect(api).toMatchObject({
    ports: ['9000:80'],
    dependsOn: [],
    mounts: [{ source: '/other' }, { target: '/srv/node_modules' }],
  });
  expect(proxy).toBeUndefined();
  expect(readProject('-f', 'compose.yaml', 'api').routes[0].exec).toBe(
    'docker compose -f compose.yaml exec -T -w /srv api',
  );
});

test('follows COMPOSE_FILE, include, extends and watch, each from its own directory', () => {
  const { web, db, routes } = createComposeProject({
    '.env': 'COMPOSE_FILE=ops/dev.yml',
    'ops/dev.yml': `include: [db/db.yml]
services:
  web:
    extends: { file: ../base.yml, service: base }
    develop:
      watch: [{ action: sync, path: .., target: /my app }]`,
    'ops/db/db.yml': 'services: { db: { image: "pg:$PG", volumes: [./init:/init] } }',
    'ops/db/.env': 'PG=17',
    'base.yml': 'services:\n  base:\n    build: .\n    user: node',
  }).readProject();
  expect(db).toMatchObject({ image: 'pg:17', mounts: [{ source: '/ops/db/init' }] });
  expect(web).toMatchObject({ user: 'node', build: { context: '' } });
  expect(routes).toMatchObject([{ via: 'sync', exec: "docker compose exec -T -w '/my app' web" }]);
});

test.each([
  ['services:\n\tweb: {}', 'compose.yaml:2: YAML is indented with spaces'],
  ['services:\n  web:\n    <<: *gone', 'compose.yaml:3: there is no anchor &gone'],
  ['services:\n  a: {}\n  a: {}', 'compose.yaml:3: "a" is set twice'],
  ['services:\n  a:\n    image: x\n   user: y', 'compose.yaml:4: the indentation does not match'],
  ['services:\n  a:\n    extends: a', 'extends itself'],
  ['include: [gone.yml]', 'gone.yml does not exist'],
  ['services: [a]', '"services" must be a mapping'],
  ['web:\n  image: x', 'has no services'],
])('reports an error for %j', (text, message) => {
  const { status, stdout, stderr } = createComposeProject({ 'compose.yaml': text }).runScript();
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toContain(message);
});

test('has exit codes for bad usage and for no Compose file', () => {
  const { runScript } = createComposeProject({});
  expect([runScript('--nope').status, runScript().status]).toEqual([2, 3]);
});

test.each([
  ['$A-#{A}', 'a-a'],
  ['$$A $1', '$A $1'],
  ['#{EMPTY:-x}#{EMPTY-y}#{GONE-z}', 'xz'],
  ['#{GONE:-#{A:+#{A}b}}c', 'abc'],
])('interpolates %s', (text, expected) => {
  expect(interpolate(text.replaceAll('#', '$'), { A: 'a', EMPTY: '' }, () => {})).toBe(expected);
});
