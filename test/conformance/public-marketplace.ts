// Serves a public collection as a local marketplace, and installs its plugins with Claude Code or
// Skillyard.
import { cpSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  createSandbox,
  createTempDirectory,
  createUserEnv,
  openTestDirectory,
} from '../support/sandbox.ts';
import { readAgentOutput } from './clients.ts';
import { setUpAgent } from './servers-calls.ts';
import { commitFiles } from './skill-fixtures.ts';

const MARKETPLACE_FILE = '.claude-plugin/marketplace.json';

/**
 * Replaces the original name: Claude Code reserves that of Anthropic's marketplace for the GitHub
 * repository.
 */
const MARKETPLACE_NAME = 'conformance';

/** Commits a copy of `collection`. `plugins` lists the plugins whose source is inside it. */
export function createMarketplace(collection) {
  const base = createTempDirectory();
  const directory = openTestDirectory(`${base}/${collection}`, createUserEnv(`${base}/home`, ''));
  cpSync(resolve(process.env.SKILLYARD_COLLECTIONS, collection), directory.root, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => basename(path) !== '.git',
  });
  const listing = directory.readJson(MARKETPLACE_FILE);
  directory.git('init', '-q');
  commitFiles(directory, {
    [MARKETPLACE_FILE]: JSON.stringify({ ...listing, name: MARKETPLACE_NAME }),
  });
  const localPlugins = listing.plugins.filter(({ source }) => typeof source === 'string');
  return { directory, plugins: localPlugins.map(({ name }) => name) };
}

export async function createTrustingUser() {
  const user = await createSandbox();
  setUpAgent('claude', user);
  return user;
}

export const runClaudePluginCommand = ({ project }, ...args) =>
  readAgentOutput('claude', ['plugin', ...args], project);

/** `rejected` lists the plugins whose manifest fails Claude Code's validation. */
export async function installWithClaude({ directory }, plugins) {
  const user = await createTrustingUser();
  await runClaudePluginCommand(user, 'marketplace', 'add', directory.root);
  const rejected = [];
  for (const name of plugins) {
    await runClaudePluginCommand(user, 'install', `${name}@${MARKETPLACE_NAME}`).catch((error) => {
      const [, reason] = error.message.match(/^Validation errors: (.+)/m) ?? [];
      if (!reason) throw error;
      rejected.push({ name, reason });
    });
  }
  return { ...user, rejected };
}

export async function installWithSkillyard({ directory }, plugins) {
  const user = await createTrustingUser();
  const source = `git+${pathToFileURL(directory.root)}`;
  await user.project.ok('add', source, '--plugin', plugins.join(), '--allow', 'hooks,mcp,lsp');
  return user;
}
