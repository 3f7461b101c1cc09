import { readFileSync } from 'node:fs';

/** Reads a fixture that release 09387f8 wrote. */
export function readFixture(name) {
  const url = new URL(`../fixtures/09387f8/${name}.json`, import.meta.url);
  return JSON.parse(readFileSync(url, 'utf8'));
}
