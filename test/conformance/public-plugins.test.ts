// Compares Skillyard's install of public plugins with Claude Code's native install. Enable with
// SKILLYARD_COLLECTIONS=<directory of clones>; docs/benchmarks.md lists them.
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { printTable } from '../../scripts/bench/table.ts';
import { sendClaudeRequests } from './clients.ts';
import { DRIVERS } from './drivers.ts';
import { compareInventories, withoutPrefix } from './public-inventory.ts';
import { createMarketplace } from './public-marketplace.ts';
import {
  expectSameRequest,
  runInBothInstalls,
  sendPrompt,
  startSubagents,
} from './public-sessions.ts';

const isOptedIn = process.env.SKILLYARD_COLLECTIONS;

const OFFICIAL_COLLECTION = 'claude-plugins-official';

const concatenateFiles = (directory, suffix) =>
  readdirSync(directory, { recursive: true })
    .filter((path) => path.endsWith(suffix))
    .map((path) => readFileSync(`${directory}/${path}`, 'utf8'))
    .join('\n');
const findMatches = (text, pattern) => [...text.matchAll(pattern)].map(([, match]) => match);

/**
 * Runs claude-security's skill and scripts, and starts the subagents that its installed files
 * reference.
 */
async function runSecurityPlugin(user, prefix) {
  const scripts = ['render_report', 'write_scan_meta', 'patch_artifacts'];
  const getBaseDirectory = (text) => DRIVERS.claude.getBaseDirectory({ body: text });
  // Skillyard writes this path relative to the skill's base directory, which Claude Code reports.
  const getScriptsDirectory = (text) =>
    resolve(getBaseDirectory(text), text.match(/\[SCRIPTS .*\]\((.+)\)/)[1]);
  const pendingCommands = [
    ...scripts.map((name) => (directory) => `python3 "${directory}/${name}.py" --help`),
    (directory) => `bash "${directory}/keep-waiting.sh" 1`,
  ];
  const requests = await sendPrompt(user, `/${prefix}claude-security`, ({ text }) => {
    const command = pendingCommands.shift()?.(getScriptsDirectory(text));
    return command && DRIVERS.claude.shell(command);
  });
  const { text } = requests.at(-1);
  for (const name of scripts) expect(text).toContain(`usage: ${name}`);
  expect(text).toContain('Waited 1s.');
  if (!prefix) await user.project.ok('check');
  // The banner is displayed only to the user, so it is in the transcript and in no request.
  expect(concatenateFiles(user.home.path('.claude/projects'), '.jsonl')).toMatch(
    /Launching Claude Security.* v\d+\.\d+/,
  );

  const skill = concatenateFiles(getBaseDirectory(text), '.md');
  const [{ commands }] = await sendClaudeRequests(user.project, ['initialize']);
  const workflows = commands.filter(({ source, builtin }) => source === 'workflow' && !builtin);
  expect(workflows.map(({ name }) => name)).toContain(skill.match(/Workflow\(\{ name: "(.+?)"/)[1]);

  const root = prefix
    ? `${getScriptsDirectory(text)}/..`
    : user.project.path('.claude/skills/claude-security+plugin');
  const workflowSubagents = findMatches(
    concatenateFiles(`${root}/workflows`, '.js'),
    /"((?:[\w-]+:)?scan-(?:inventory|researcher|verifier))"/g,
  );
  const skillSubagents = findMatches(skill, /\bAgent\(([^)]+)\)/g).flatMap((list) =>
    list.split(', '),
  );
  const names = [...new Set([...workflowSubagents, ...skillSubagents, `${prefix}claude-security`])];
  expect([new Set(workflowSubagents).size, names.length]).toEqual([3, 7]);
  return [requests[0], ...(await startSubagents(user, names))];
}

describe.runIf(isOptedIn)('public plugins', { timeout: 20 * 60_000 }, () => {
  describe('behave identically in both installs', () => {
    async function expectSameBehavior(collection, plugin, runScenario) {
      const [nativeResults, skillyardResults] = await runInBothInstalls(
        collection,
        plugin,
        runScenario,
      );
      for (const [index, request] of nativeResults.entries())
        expectSameRequest(skillyardResults[index], request, plugin);
    }

    test("superpowers' session hook", async () => {
      const [nativeResults, skillyardResults] = await runInBothInstalls(
        'superpowers',
        'superpowers',
        async (user) => {
          const [{ text }] = await sendPrompt(user, 'hi');
          return findMatches(text, /<EXTREMELY_IMPORTANT>(.*?)<\/EXTREMELY_IMPORTANT>/gs);
        },
      );
      expect(nativeResults).toEqual([expect.stringContaining('name: using-superpowers')]);
      expect(skillyardResults).toEqual([withoutPrefix(nativeResults[0], 'superpowers')]);
    });

    test('claude-security', () =>
      expectSameBehavior(OFFICIAL_COLLECTION, 'claude-security', runSecurityPlugin));

    test('feature-dev', () =>
      expectSameBehavior(OFFICIAL_COLLECTION, 'feature-dev', async (user, prefix) => {
        const [command] = await sendPrompt(user, `/${prefix}feature-dev a dark theme`);
        expect(command.text).toContain('Initial request: a dark theme');
        const names = ['code-architect', 'code-explorer', 'code-reviewer'];
        return [
          command,
          ...(await startSubagents(
            user,
            names.map((name) => prefix + name),
          )),
        ];
      }));

    test('backend-development', () =>
      expectSameBehavior('agents', 'backend-development', async (user, prefix) => {
        const calls = [DRIVERS.claude.load(`${prefix}api-design-principles`)];
        const line = `/${prefix}feature-development a dark theme`;
        const settings = JSON.stringify({ permissions: { allow: ['Skill'] } });
        user.project.write({ '.claude/settings.local.json': settings });
        const lastRequest = (await sendPrompt(user, line, () => calls.shift())).at(-1);
        expect(lastRequest.text).toContain('"feature": "a dark theme"');
        expect(lastRequest.text).toContain('# API Design Principles');
        const names = new Set(findMatches(lastRequest.text, /subagent_type: "(backend-.+)"/g));
        expect(names.size).toBeGreaterThan(0);
        return [
          lastRequest,
          ...(await startSubagents(
            user,
            [...names].map((name) => prefix + name),
          )),
        ];
      }));
  });

  describe('are installed completely', () => {
    const [rows, causes] = [[], []];
    afterAll(() => {
      printTable(
        'Complete plugins',
        ['Collection', 'Complete', 'Claude Code installs', 'Local', 'Items'],
        rows,
      );
      if (causes.length > 0) printTable('Differences', ['Plugin', 'Cause'], causes);
    });

    test.each([OFFICIAL_COLLECTION, 'agents', 'skills'])('%s', async (collection) => {
      const marketplace = createMarketplace(collection);
      const { installed, rejected, items, differences } = await compareInventories(marketplace);
      const incompletePlugins = new Set(differences.flatMap(({ plugins }) => plugins));
      const installedCount = installed.length;
      rows.push([
        collection,
        installedCount - incompletePlugins.size,
        installedCount,
        marketplace.plugins.length,
        items.length,
      ]);
      for (const { name, reason } of rejected)
        causes.push([name, `Claude Code rejects it: ${reason}`]);
      for (const { plugins, cause } of differences)
        causes.push([plugins.length > 1 ? `one of ${plugins.length}` : plugins[0], cause]);
      expect(items).not.toEqual([]);
      expect(differences.map(({ cause }) => cause)).toEqual([]);
    });
  });
});
