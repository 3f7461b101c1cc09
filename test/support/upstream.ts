import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { openTestDirectory } from './sandbox.ts';

/** Creates a git repository for the sandbox's user, with `files` as its first commit. */
export function createUpstream({ base, project }, name, files, ...initOptions) {
  const directory = openTestDirectory(join(base, 'upstream', name), project.env);
  directory.git('init', '-q', ...initOptions);
  const repository = {
    ...directory,
    spec: `git+${pathToFileURL(directory.root)}`,
    /** Commits `additionalFiles` and any other changes. Returns the commit hash. */
    commit(additionalFiles, tag) {
      directory.write(additionalFiles);
      directory.git('add', '-A');
      directory.git('commit', '-q', '--allow-empty', '-m', 'Change');
      if (tag) directory.git('tag', '-a', tag, '-m', tag);
      return directory.git('rev-parse', 'HEAD').trim();
    },
  };
  return { ...repository, first: repository.commit(files) };
}

/**
 * Configures the user's git to resolve public hosts' repositories, such as `acme/kit`, to the
 * upstreams, and never use the network.
 */
export function redirectForgesToUpstreams({ base, project }) {
  const key = `url.${pathToFileURL(join(base, 'upstream'))}/.insteadOf`;
  for (const prefix of ['https://github.com/', 'https://gitlab.com/', 'git@github.com:']) {
    project.git('config', '--global', '--add', key, prefix);
  }
  project.git('config', '--global', 'protocol.https.allow', 'never');
  project.git('config', '--global', 'protocol.ssh.allow', 'never');
}

/**
 * Starts a web server on loopback that stops when the test finishes. Returns its URL, without a
 * trailing slash.
 */
export async function startSite(respond) {
  const server = createServer(respond);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** Serves `pages`, a record by path that the test may change. */
export function startStaticSite(pages) {
  return startSite(({ url }, response) =>
    response.writeHead(url in pages ? 200 : 404).end(pages[url]),
  );
}

/** Runs a command that must fail, and returns the error that `--json` reports. Assert its `code`. */
export async function getCommandError(directory, ...args) {
  const { code, stdout, stderr } = await directory.invoke(...args, '--json');
  expect(code, `skillyard ${args.join(' ')}\n${stdout}${stderr}`).toBe(1);
  return JSON.parse(stdout).error;
}

/** Runs a command that must fail with `code`, and returns the error that `--json` reports. */
export async function expectError(directory, code, ...args) {
  const error = await getCommandError(directory, ...args);
  expect(error).toMatchObject({ code });
  return error;
}
