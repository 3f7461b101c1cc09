import type { SearchResult } from '@skillyard/core/authoring';
import { searchRegistries } from '@skillyard/core/authoring';
import type { SearchOutput } from '../api-types.ts';
import { type Command, createUsageError } from '../command.ts';
import { formatInstallCommand, printSearchHits } from '../views/search-hits.ts';

const MAX_HITS = 250;

export const command: Command<{ registry?: string; limit?: string }, SearchResult> = {
  options: [
    ['--registry <url>', 'query this registry instead of those in .npmrc'],
    ['--limit <number>', 'maximum results per registry (default: 20)'],
  ],
  examples: ['search docker', 'search release notes --limit 5'],
  async run({ args, options: { registry, limit = '20' }, context }) {
    const query = args.join(' ').trim();
    if (query === '')
      throw createUsageError('The search query is empty.', 'Pass one or more search terms.');
    if (!/^[1-9]\d*$/.test(limit) || Number(limit) > MAX_HITS) {
      throw createUsageError(
        `--limit cannot be "${limit}".`,
        `Pass a number from 1 to ${MAX_HITS}.`,
      );
    }
    if (registry !== undefined && !(URL.canParse(registry) && /^https?:/i.test(registry))) {
      throw createUsageError(`"${registry}" is not a registry URL.`, 'Pass an http or https URL.');
    }
    return searchRegistries(context, query, { registry, limit: Number(limit) });
  },
  printResult: printSearchHits,
  toJson: (result, { options }): SearchOutput => ({
    ...result,
    results: result.results.map((hit) => ({ ...hit, install: formatInstallCommand(hit, options) })),
  }),
  hasFailed: ({ diagnostics }) => diagnostics.length > 0,
};
