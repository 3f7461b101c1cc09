import { createHash, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { buildSkillFiles, buildSkillMarkdown } from '../support/archive.ts';
import { cliPath, createSandbox, runProgram } from '../support/sandbox.ts';
import { isLongRun } from './harness.ts';

const KiB = 1024;
const MiB = 1024 * KiB;
const HEAP_MIB = 192;
const PEAK_MIB = 384;
const PEAK_MEMORY_PRELOAD = fileURLToPath(new URL('peak-memory.cjs', import.meta.url));

/**
 * Adds a package with a heap limit. Buffers are allocated outside the heap, so peak RSS is checked
 * too.
 */
async function addWithMemoryLimit({ project }, name) {
  const args = [
    `--max-old-space-size=${HEAP_MIB}`,
    '--require',
    PEAK_MEMORY_PRELOAD,
    cliPath,
    'add',
    name,
  ];
  const options = { cwd: project.root, env: project.env };
  const { code, stdout, stderr } = await runProgram(process.execPath, [...args, '--json'], options);
  const peakMiB = Number(/peak (\d+)/.exec(stderr)?.[1]) / KiB;
  expect(peakMiB, stderr).toBeLessThan(PEAK_MIB);
  if (isLongRun)
    console.log(`${expect.getState().currentTestName}, ${name}: ${Math.round(peakMiB)} MiB`);
  return { code, ...JSON.parse(stdout) };
}

/** `createFiles(0)` is exactly at the limit, and `createFiles(1)` exceeds it by one. */
async function verifyLimitBoundary(
  limitText,
  createFiles,
  publish = (fixture, ...rest) => fixture.registry.publish(...rest),
) {
  const fixture = await createSandbox();
  publish(fixture, 'over', '1.0.0', createFiles(1));
  const rejection = await addWithMemoryLimit(fixture, 'over');
  // A SKILL.md over its limits excludes only that skill, and the package has no other.
  const errorCode = ['2 MiB', '64 KiB'].includes(limitText) ? 'no-skills' : 'limit-exceeded';
  expect(rejection).toMatchObject({ code: 1, error: { code: errorCode } });
  expect(JSON.stringify(rejection.error)).toContain(`limit of ${limitText}`);
  expect(fs.readdirSync(fixture.project.root)).toEqual(['.git']);
  publish(fixture, 'under', '1.0.0', createFiles(0));
  expect(await addWithMemoryLimit(fixture, 'under')).toMatchObject({ code: 0, skills: 1 });
  expect(Object.keys(fixture.project.readVisibleSkills())).toEqual(['a']);
  for (const args of [['install'], ['cache', 'prune', '--grace', '0'], ['remove', 'under']]) {
    await fixture.project.ok(...args);
  }
  return fixture;
}

const smallSkillFiles = buildSkillFiles({ a: 'Small.' });
const padToSize = (text, size) => text + 'x'.repeat(size - text.length);

test('a SKILL.md of 2 MiB', () =>
  verifyLimitBoundary('2 MiB', (excess) => ({
    'skills/a/SKILL.md': padToSize(buildSkillMarkdown('a'), 2 * MiB + excess),
  })));

test('a header of 64 KiB', () =>
  verifyLimitBoundary('64 KiB', (excess) => {
    const header = padToSize('name: a\ndescription: Large.\nnotes: ', 64 * KiB - 16 + excess * 32);
    return { 'skills/a/SKILL.md': `---\n${header}\n---\nBody.\n` };
  }));

test('32 nested directories', () =>
  verifyLimitBoundary('32', (excess) => ({
    ...smallSkillFiles,
    [`skills/a/${'d/'.repeat(30 + excess)}file`]: 'x',
  })));

describe.runIf(isLongRun)('large limits', { timeout: 900_000 }, () => {
  test('50,000 files', () =>
    verifyLimitBoundary('50,000', (excess) => {
      const paths = Array.from(
        { length: 49_999 + excess },
        (_, index) => `skills/a/${index % 99}/${index}`,
      );
      return { ...smallSkillFiles, ...Object.fromEntries(paths.map((path) => [path, path])) };
    }));

  test('512 MiB of skills', () =>
    verifyLimitBoundary('512 MiB', (excess) => {
      const size = 512 * MiB - smallSkillFiles['skills/a/SKILL.md'].length + excess;
      return { ...smallSkillFiles, 'skills/a/zeros.bin': Buffer.alloc(size) };
    }));

  test('a download of 256 MiB', () =>
    verifyLimitBoundary(
      '256 MiB',
      (excess) => excess,
      ({ registry }, name, version, excess) => {
        const files = { ...smallSkillFiles, 'skills/a/noise.bin': randomBytes(255 * MiB) };
        const tarballBytes = registry.publish(name, version, files);
        // Pads the archive after its end marker, to reach the exact size.
        const bytes = Buffer.concat([tarballBytes], 256 * MiB + excess);
        registry.tarballs.set(`${name}/-/${version}.tgz`, bytes);
        const digest = createHash('sha512').update(bytes).digest('base64');
        registry.documents.get(name).versions[version].dist.integrity = `sha512-${digest}`;
      },
    ));
});
