import { basename } from 'node:path';

const ENVIRONMENT_NAME_PATTERN = /^(?:node_modules|\.?venv|\.tox|\.pixi|\.bundle|.+\.egg-info)$/;
const CACHE_NAME_PATTERN =
  /^(?:__pycache__|\.(?:pytest_|mypy_|ruff_)?cache|.+\.py[co]|.+\.tsbuildinfo)$/;
const LOCKFILE_NAME_PATTERN =
  /^(?:package-lock\.json|pnpm-lock\.yaml|go\.sum|bun\.lockb?|(?:yarn|deno|uv|poetry|pixi|Pipfile|Gemfile|Cargo|composer)\.lock)$/;

export function isGeneratedName(name: string): boolean {
  return ENVIRONMENT_NAME_PATTERN.test(name) || CACHE_NAME_PATTERN.test(name);
}

export function isPackageLock(path: string): boolean {
  return LOCKFILE_NAME_PATTERN.test(basename(path));
}

/** A cache is regenerated automatically, so its removal need not be reported. */
export function isCachePath(path: string): boolean {
  return CACHE_NAME_PATTERN.test(basename(path));
}
