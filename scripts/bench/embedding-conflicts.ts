// The requests that require a conflict or a plugin component.
import {
  type BenchmarkServer,
  type EmbeddingScenario,
  startServeProcess,
} from './embedding-servers.ts';
import { makeExtension, makeSkill, writeFiles } from './fixtures.ts';
import { skillyardCommand } from './programs.ts';
import { timeCommand } from './timing.ts';

const CONFLICTING_PLUGINS = ['left', 'right'];
const CONFLICT_PATH = '/v1/agent/conflicts/shared';
const COMPONENT_PATH = '/v1/agent/parts/subagent:left-helper';

/** Creates a plugin with one subagent and its own version of the skill `shared`. */
function createPluginTarball(name: string): Buffer {
  return makeExtension(name, 0, '1.0.0', {
    '.claude-plugin/plugin.json': JSON.stringify({ name }),
    'skills/shared/SKILL.md': makeSkill('shared', 1, name)['SKILL.md'] ?? '',
    [`agents/${name}-helper.md`]: `---\nname: ${name}-helper\ndescription: Helps.\n---\nHelp.\n`,
  }).tarball;
}

/** Installs two conflicting plugins until the server stops. `add --yes` selects the first. */
export async function startWithConflicts(scenario: EmbeddingScenario): Promise<BenchmarkServer> {
  for (const name of CONFLICTING_PLUGINS)
    writeFiles(scenario.cwd, { [`${name}.tgz`]: createPluginTarball(name) });
  await timeCommand(
    [...skillyardCommand, 'add', '--yes', ...CONFLICTING_PLUGINS.map((name) => `./${name}.tgz`)],
    scenario,
  );
  const { send, measureMemory, stop } = await startServeProcess(scenario);
  const post = (path: string, expected: string, body: object) => send(path, expected, 'POST', body);
  let [winner, enabled] = ['left', true];
  const getLoser = () => (winner === 'left' ? 'right' : 'left');
  return {
    requests: {
      'HTTP one part': () => send(COMPONENT_PATH, 'left-helper'),
      'Page, parts': () => send('/settings/fragments/parts', 'left-helper'),
      'Page, conflicts': () => send('/settings/fragments/conflicts', 'shared'),
      'Page, choices': () => send('/settings/fragments/choices', 'shared'),
    },
    changes: {
      'HTTP switch a part'() {
        enabled = !enabled;
        return send(COMPONENT_PATH, '"changed":true', 'PATCH', { enabled });
      },
      'HTTP preview a choice': () =>
        post(`${CONFLICT_PATH}/preview`, '"changed":true', { use: getLoser() }),
      'HTTP make a choice'() {
        winner = getLoser();
        return post(CONFLICT_PATH, '"changed":true', { use: winner });
      },
      async 'Page, ask and make a choice'() {
        winner = getLoser();
        const [path, resolution] = ['/settings/choices/shared', { use: winner }];
        const { shown } = JSON.parse(String(await post(path, '"question"', { resolution })));
        return post(path, '"done"', { resolution, shown });
      },
    },
    measureMemory,
    async stop() {
      await post(CONFLICT_PATH, '"changed":true', { forget: true }).finally(stop);
      await timeCommand([...skillyardCommand, 'remove', ...CONFLICTING_PLUGINS], scenario);
    },
  };
}
