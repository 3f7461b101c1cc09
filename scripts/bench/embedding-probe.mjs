// Runs in a separate process, on the benchmarked Node version: `probe <first|repeat> <job as
// JSON>`.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

const WARM_UP_COUNT = 5;
const CALL_COUNT = 21;

/**
 * @type {{ modules: Record<string, string>, directory: string, count: number, edited: string }}
 * `modules` maps subject names to entry points; `edited` is a SKILL.md.
 */
const { modules, directory, count, edited } = JSON.parse(process.argv[3] ?? '');

/**
 * Imports a subject, and returns a function that loads its skills.
 * @param {string} name
 * @param {string} path
 * @returns {Promise<() => Promise<{ skills: readonly unknown[] }>>}
 */
async function loadSubject(name, path) {
  const library = await import(pathToFileURL(path).href);
  if (name === 'pi') {
    return async () => library.loadSkillsFromDir({ dir: directory, source: 'project' });
  }
  /** @type {import('../../packages/core/src/index.ts').Project | undefined} */
  let cachedProject;
  return async () => {
    const project = cachedProject ?? library.openProject();
    cachedProject = project;
    return project.prompt();
  };
}

/** @param {Awaited<ReturnType<typeof loadSubject>>} call */
async function timeCall(call) {
  const start = performance.now();
  const result = await call();
  const ms = performance.now() - start;
  assert.equal(result.skills.length, count);
  return { ms, result };
}

const subjects = [];
for (const [name, path] of Object.entries(modules)) {
  const samples = /** @type {number[]} */ ([]);
  subjects.push({ name, call: await loadSubject(name, path), samples, afterEdit: [...samples] });
}

const isFirst = process.argv[2] === 'first';
for (let round = isFirst ? 0 : -WARM_UP_COUNT; round < (isFirst ? 1 : CALL_COUNT); round++) {
  for (const { call, samples } of subjects) {
    const { ms } = await timeCall(call);
    if (round >= 0) samples.push(ms);
  }
}

// The edits preserve the file size, and each must be visible in the next call.
const originalText = readFileSync(edited, 'utf8');
for (let round = 0; !isFirst && round < WARM_UP_COUNT; round++) {
  writeFileSync(edited, originalText.replace(/(?<=description: ).{6}/, `edit-${round}`));
  for (const { call, afterEdit } of subjects) {
    const { ms, result } = await timeCall(call);
    assert.ok(JSON.stringify(result, ['text', 'skills', 'description']).includes(`edit-${round}`));
    afterEdit.push(ms);
  }
  await sleep(50);
}
if (!isFirst) writeFileSync(edited, originalText);
console.log(JSON.stringify(Object.fromEntries(subjects.map((subject) => [subject.name, subject]))));
