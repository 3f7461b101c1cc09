#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { findFileConflicts } from './lib/file-conflicts.mjs';
import { findCriticalPath, findCycle, findReadyStages, groupIntoWaves } from './lib/order.mjs';
import { readPlan } from './lib/read-plan.mjs';

/** @import { Stage } from './lib/read-plan.mjs' */

const USAGE = `Usage: plan.mjs <plan.json | -> [--finished id,id] [--json]

Checks a pipeline plan and orders its stages. With --finished, says which can start now.

Exit codes: 0 valid, 1 invalid, 2 bad usage.`;
/** Below this speedup, briefing the agents and merging their work costs more than parallelism saves. */
const MIN_USEFUL_SPEEDUP = 1.3;

/** @param {Stage[]} stages */
const listIds = (stages) => stages.map(({ id }) => id);

/** @type {(plan: unknown, finished: string[]) => { errors: string[], order?: ReturnType<typeof describeOrder> }} */
function checkPlan(plan, finished) {
  const { stages, errors } = readPlan(plan);
  const unknownIds = finished.filter((id) => !listIds(stages).includes(id));
  errors.push(...unknownIds.map((id) => `--finished names "${id}", which is not a stage.`));
  if (errors.length > 0) return { errors };
  const waves = groupIntoWaves(stages);
  const scheduledStages = new Set(waves.flat());
  const blockedStages = stages.filter((stage) => !scheduledStages.has(stage));
  if (blockedStages.length > 0) {
    return {
      errors: [`These stages wait for each other: ${findCycle(blockedStages).join(' -> ')}.`],
    };
  }
  const conflicts = findFileConflicts(waves.flat());
  return conflicts.length > 0
    ? { errors: conflicts }
    : { errors, order: describeOrder(waves, finished) };
}

/**
 * @param {Stage[][]} waves
 * @param {string[]} finished
 */
function describeOrder(waves, finished) {
  const stages = waves.flat();
  const criticalChain = findCriticalPath(stages);
  const speedup = stages.reduce((sum, { size }) => sum + size, 0) / criticalChain.size;
  const dependencyIds = new Set(stages.flatMap(({ needs }) => needs));
  const terminalIds = listIds(stages).filter((id) => !dependencyIds.has(id));
  const warnings = [];
  if (speedup < MIN_USEFUL_SPEEDUP) {
    warnings.push(
      'Little runs side by side. Do it yourself, unless a stage needs a fresh context.',
    );
  }
  if (terminalIds.length > 1) {
    warnings.push(`No stage joins and checks the results of ${terminalIds.join(', ')}.`);
  }
  return {
    waves: waves.map(listIds),
    criticalPath: criticalChain.stages,
    speedup: Number(speedup.toFixed(2)),
    ready: listIds(findReadyStages(stages, new Set(finished))),
    warnings,
  };
}

/** @param {string} file */
function readJson(file) {
  return JSON.parse(new TextDecoder().decode(readFileSync(file === '-' ? 0 : file)));
}

/** @param {string[]} lines Control characters are replaced, so plan content cannot control the terminal. */
const sanitizeLines = (lines) => lines.map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n');

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        finished: { type: 'string', multiple: true, default: [] },
        json: { type: 'boolean' },
        help: { type: 'boolean', short: 'h' },
      },
    });
  } catch (error) {
    console.error(`error: ${/** @type {Error} */ (error).message}`);
    return undefined;
  }
}

function main() {
  const { values, positionals: [file, extra] = [] } = readArguments() ?? {};
  if (values?.help || !values || !file || extra) {
    (values?.help ? console.log : console.error)(USAGE);
    return values?.help ? 0 : 2;
  }
  const finished = values.finished.flatMap((ids) => ids.split(',')).map((id) => id.trim());
  /** @type {ReturnType<typeof checkPlan>} */
  let result;
  try {
    result = checkPlan(readJson(file), finished.filter(Boolean));
  } catch (error) {
    result = {
      errors: [`${file} cannot be read as JSON: ${/** @type {Error} */ (error).message}`],
    };
  }
  const { errors, order } = result;
  if (values.json) console.log(JSON.stringify({ errors, ...order }, null, 2));
  else if (!order) console.error(sanitizeLines(errors.map((error) => `error: ${error}`)));
  else {
    const lines = [
      ...order.waves.map((ids, index) => `Wave ${index + 1}: ${ids.join(', ')}`),
      `Critical path: ${order.criticalPath.join(' -> ')}`,
      `At best ${order.speedup} times as fast as one agent.`,
      `Ready to start: ${order.ready.join(', ') || 'nothing; all is finished'}`,
      ...order.warnings.map((warning) => `warning: ${warning}`),
    ];
    console.log(sanitizeLines(lines));
  }
  return order ? 0 : 1;
}

process.exitCode = main();
