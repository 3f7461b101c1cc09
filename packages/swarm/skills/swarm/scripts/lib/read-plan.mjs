import { posix } from 'node:path';

/**
 * @typedef {object} Stage
 * @property {string} id
 * @property {string} task
 * @property {string} done The completion criterion.
 * @property {string[]} needs
 * @property {string[]} reads
 * @property {string[]} writes
 * @property {number} size The estimated duration, in any unit that all stages share.
 */

const STAGE_KEYS = ['id', 'task', 'done', 'needs', 'reads', 'writes', 'size'];

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * Reads the stages of a plan, and lists all validation errors.
 * @param {unknown} plan
 * @returns {{ stages: Stage[], errors: string[] }}
 */
export function readPlan(plan) {
  const rawStages = isObject(plan) ? plan.stages : undefined;
  if (!Array.isArray(rawStages) || rawStages.length === 0) {
    return { stages: [], errors: ['A plan is an object whose "stages" lists at least one stage.'] };
  }
  /** @type {string[]} */
  const errors = [];
  const stages = rawStages.map((stage, index) =>
    readStage(isObject(stage) ? stage : {}, index, errors),
  );
  const ids = new Set();
  for (const { id } of stages) {
    if (id && ids.has(id)) errors.push(`Two stages are called "${id}".`);
    ids.add(id);
  }
  for (const { id, needs } of stages) {
    for (const dependencyId of needs.filter((name) => !ids.has(name))) {
      errors.push(`"${id}" needs "${dependencyId}", which is not a stage.`);
    }
  }
  return { stages, errors };
}

/** @type {(stage: Record<string, unknown>, index: number, errors: string[]) => Stage} */
function readStage(stage, index, errors) {
  const label = typeof stage.id === 'string' ? `"${stage.id}"` : `Stage ${index + 1}`;
  /** @type {(key: string, description: string) => string} */
  function readString(key, description) {
    const value = stage[key];
    if (typeof value === 'string' && value.trim()) return value.trim();
    errors.push(`${label} has no "${key}": ${description}, as a string.`);
    return '';
  }
  /** @type {(key: string) => string[]} */
  function readStringList(key) {
    const items = [stage[key] ?? []].flat();
    const strings = items.filter((item) => typeof item === 'string').map((item) => item.trim());
    if (strings.filter(Boolean).length < items.length)
      errors.push(`${label}: "${key}" must be a list of strings.`);
    return [...new Set(strings.filter(Boolean))];
  }
  /** @type {(key: string) => string[]} */
  const readPaths = (key) =>
    readStringList(key).map((rawPath) => {
      const path = posix.normalize(rawPath.replaceAll('\\', '/')).replace(/\/$/, '');
      if (!/^(?:$|\/|~|[a-z]:|\.\.(?:\/|$))/i.test(path)) return path;
      errors.push(`${label}: write "${rawPath}" as a path from the project's root.`);
      return path;
    });

  for (const key of Object.keys(stage).filter((name) => !STAGE_KEYS.includes(name))) {
    errors.push(`${label} has the unknown key "${key}". The keys are ${STAGE_KEYS.join(', ')}.`);
  }
  const { size = 1 } = stage;
  if (typeof size !== 'number' || size <= 0)
    errors.push(`${label}: "size" must be a number above 0.`);
  return {
    id: readString('id', 'a short name'),
    task: readString('task', 'what its agent is to do'),
    done: readString('done', 'how to check the result'),
    needs: readStringList('needs'),
    reads: readPaths('reads'),
    writes: readPaths('writes'),
    size: Number(size),
  };
}
