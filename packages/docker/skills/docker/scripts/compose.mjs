#!/usr/bin/env node
import { existsSync, realpathSync, statSync } from 'node:fs';
import { posix, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { readProject } from './lib/project.mjs';
import { findRoutes } from './lib/routes.mjs';

/** @import { Route } from './lib/routes.mjs' */
/** @import { Service } from './lib/service.mjs' */

const USAGE = `Usage: compose.mjs [path] [-f file]... [--env-file file]... [--profile name]... [--json]

Lists the services of the Compose project around the working directory, and says which
of them see <path> (default: the working directory). Docker need not be running.

Exit codes: 0 read, 1 unreadable, 2 bad usage, 3 no Compose file.`;

const cwd = process.cwd();
/** @param {string} path */
const formatPath = (path) => {
  const relativePath = relative(cwd, path);
  return /^(?:\w+:\/\/|git@|[a-z]:)/i.test(path) || relativePath.startsWith('..')
    ? path
    : `./${relativePath}`;
};
/** @param {string} word */
const quoteShellWord = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
/** @param {string[]} lines Control characters are replaced, so file content cannot control the terminal. */
const printLines = (lines) =>
  console.log(lines.map((line) => line.replace(/\p{Cc}/gu, '?')).join('\n'));

/** @param {Service & { name: string, active: boolean }} service */
function describeService({ name, active, build, ...service }) {
  const mounts = [...service.mounts, ...service.synced].map(
    ({ type, source, target, readOnly }) => {
      const sourceLabel =
        type === 'bind' || type === 'sync' ? formatPath(source) : source || '(unnamed)';
      return `${sourceLabel} -> ${target} (${type}${readOnly ? ', read-only' : ''})`;
    },
  );
  const fields = {
    image: [service.image],
    build: [
      build?.context && formatPath(build.context),
      build?.dockerfile,
      build?.target && `stage ${build.target}`,
    ],
    workdir: [service.workingDir],
    user: [service.user],
    mounts,
    ports: service.ports,
    needs: service.dependsOn,
    profiles: service.profiles,
    env: service.environment,
  };
  const rows = Object.entries(fields)
    .filter(([, values]) => values.some(Boolean))
    .map(([label, values]) => `  ${label.padEnd(9)}${values.filter(Boolean).join(', ')}`);
  return ['', active ? name : `${name} (off: no profile of it is active)`, ...rows];
}

/** @type {(route: Route, isFolder: boolean, compose: string[]) => Route & { exec: string, run: string }} */
function withCommands(route, isDirectory, compose) {
  const workdir = route.path ? ['-w', isDirectory ? route.path : posix.dirname(route.path)] : [];
  /** @param {string[]} subcommand */
  const formatCommand = (...subcommand) =>
    [...compose, ...subcommand, '-T', ...workdir, route.service].map(quoteShellWord).join(' ');
  const build = route.via === 'bind' ? [] : ['--build'];
  return { ...route, exec: formatCommand('exec'), run: formatCommand('run', '--rm', ...build) };
}

/** @param {Route} route */
function describeRoute({ service, path, via, readOnly, hiddenBy }) {
  if (hiddenBy) return `  ${service}: not at all, since another mount covers ${hiddenBy}`;
  if (via === 'build') return `  ${service}: only as copied at build time; rebuild after an edit`;
  const syncMode = via === 'sync' ? 'while docker compose watch runs' : 'live';
  return `  ${service}: ${path} (${syncMode}${readOnly ? ', read-only' : ''})`;
}

function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      file: { type: 'string', short: 'f', multiple: true, default: [] },
      'env-file': { type: 'string', multiple: true, default: [] },
      profile: { type: 'string', multiple: true, default: [] },
      json: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help || positionals.length > 1) {
    (values.help ? console.log : console.error)(USAGE);
    return values.help ? 0 : 2;
  }
  const { file: files, 'env-file': envFiles, profile: profiles } = values;
  const project = readProject({ cwd, env: process.env, files, envFiles, profiles });
  if (!project) {
    console.error('No Compose file is in this directory or above. Name one with -f.');
    return 3;
  }
  if (project.services.size === 0)
    throw new Error(`${formatPath(project.files[0] ?? '')} has no services`);
  const isProfileActive = (/** @type {string} */ name) =>
    project.profiles.some((profile) => profile === name || profile === '*');
  const services = [...project.services].map(([name, service]) => ({
    name,
    active: service.profiles.length === 0 || service.profiles.some(isProfileActive),
    ...service,
  }));
  const requestedPath = resolve(positionals[0] ?? '.');
  if (!existsSync(requestedPath)) throw new Error(`${formatPath(requestedPath)} does not exist`);
  const path = requestedPath.startsWith(cwd) ? requestedPath : realpathSync(requestedPath);
  const flags = Object.entries({ '-f': files, '--env-file': envFiles, '--profile': profiles });
  const compose = [
    'docker',
    'compose',
    ...flags.flatMap(([flag, flagValues]) => flagValues.flatMap((value) => [flag, value])),
  ];
  const isDirectory = statSync(path).isDirectory();
  const routes = findRoutes(services, path).map((route) =>
    withCommands(route, isDirectory, compose),
  );

  if (values.json) {
    console.log(
      JSON.stringify(
        { files: project.files, services, path, routes, warnings: project.warnings },
        null,
        2,
      ),
    );
    return 0;
  }
  const bestRoute = routes.find(({ hiddenBy }) => !hiddenBy);
  printLines([
    `Read ${project.files.map(formatPath).join(', ')}`,
    ...services.flatMap(describeService),
    '',
    routes.length > 0 ? `${formatPath(path)} is seen by:` : `No service sees ${formatPath(path)}.`,
    ...routes.map(describeRoute),
    ...(bestRoute
      ? [
          '',
          `If it is running:  ${bestRoute.exec} <command>`,
          `If it is not:      ${bestRoute.run} <command>`,
        ]
      : []),
    ...project.warnings.flatMap((warning) => ['', `warning: ${warning}`]),
  ]);
  return 0;
}

try {
  process.exitCode = main();
} catch (error) {
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
  const isUsage = code?.startsWith('ERR_PARSE_ARGS');
  console.error(`error: ${message.replace(/\p{Cc}/gu, '?')}`);
  console.error(
    isUsage ? USAGE : "Nothing was guessed. `docker compose config` gives Docker's own reading.",
  );
  process.exitCode = isUsage ? 2 : 1;
}
