// The scripted model's steps with a skill. It uses only information that the agent sent.
import { resolve } from 'node:path';
import { DRIVERS } from './drivers.ts';
import { startAgent } from './model.ts';
import { PATH_LABELS } from './skill-fixtures.ts';

/** Loads a skill, and returns its body and base directory as the agent reported them. */
export async function loadSkill(agent, driver, name) {
  const { prompt } = agent;
  const toolCall = driver.load(name, prompt);
  const body = await agent.call(toolCall);
  if (driver.getBaseDirectory)
    return { toolCall, body, base: driver.getBaseDirectory({ name, body, prompt }) };
  // If the agent reports no base directory, the model must search the default locations.
  const defaultPath = `.agents/skills/${name}`;
  const output = await agent.call(
    driver.shell(
      `ls -d "$(git rev-parse --show-toplevel)/${defaultPath}" "$HOME/${defaultPath}" 2>/dev/null; true`,
    ),
  );
  return { toolCall, body, base: output.match(/"result":"(\/[^"\\]+)/)?.[1] };
}

/** Parses the code span that follows `label`, and makes its path absolute. */
function parsePathAfterLabel(label, { body, base }) {
  const span = body.match(new RegExp(`${label} \`(node )?(.+?)\``));
  if (!span) throw new Error(`The body has nothing after "${label}":\n${body}`);
  const [, program = '', path] = span;
  // A variable that the agent did not expand is passed through, in case its shell defines it.
  return { program, path: path.startsWith('$') ? path : resolve(base, path) };
}

const createReadStep = (label) => (driver, skill) =>
  driver.read(parsePathAfterLabel(label, skill).path);

const createRunStep = (label) => (driver, skill) => {
  const { program, path } = parsePathAfterLabel(label, skill);
  return driver.shell(`${program}"${path}"`);
};

const buildSearchCall = (driver, { base }) => driver.search?.('needle', base);

/** By skill and step title: the function that builds the tool call, and the expected output. */
const STEPS = {
  audit: {
    'skill reference': [createReadStep(PATH_LABELS.reference), 'The guide of audit'],
    'shared file': [createReadStep(PATH_LABELS.shared), 'The notes that both skills share'],
    'plugin file': [createReadStep(PATH_LABELS.rootFile), 'The policy of the plugin'],
    'plugin script': [createRunStep(PATH_LABELS.rootScript), 'The script of the plugin ran'],
    'ES module': [createRunStep(PATH_LABELS.script), 'The script of audit ran'],
    search: [buildSearchCall, 'references/guide.md'],
  },
  tidy: {
    'skill reference': [createReadStep(PATH_LABELS.reference), 'The guide of tidy'],
    'shared file': [createReadStep(PATH_LABELS.shared), 'The notes that both skills share'],
    'CommonJS script': [createRunStep(PATH_LABELS.script), 'The script of tidy ran'],
    search: [buildSearchCall, 'references/guide.md'],
  },
};

/** The title of every step, in order. */
export const STEP_TITLES = Object.entries(STEPS).flatMap(([name, steps]) =>
  ['body', ...Object.keys(steps)].map((step) => `${name}: ${step}`),
);

/**
 * Runs every step in one agent session. Returns `{ toolCall, output, isSuccessful }` by title, for
 * the steps that the agent has a tool for.
 */
export async function runSteps(id, user, { args, getListedName = (name) => name }) {
  const driver = DRIVERS[id];
  const agent = await startAgent(id, user, args);
  const outcomes = {};
  for (const [name, steps] of Object.entries(STEPS)) {
    const recordOutcome = (step, toolCall, output, expected) => {
      outcomes[`${name}: ${step}`] = { toolCall, output, isSuccessful: output.includes(expected) };
    };
    const skill = await loadSkill(agent, driver, getListedName(name));
    if (!skill.base)
      throw new Error(`${id} reported no directory for ${getListedName(name)}:\n${skill.body}`);
    recordOutcome('body', skill.toolCall, skill.body, `The body of ${name}`);
    for (const [step, [buildToolCall, expected]] of Object.entries(steps)) {
      const toolCall = buildToolCall(driver, skill);
      if (toolCall) recordOutcome(step, toolCall, await agent.call(toolCall), expected);
    }
  }
  await agent.end();
  return outcomes;
}
