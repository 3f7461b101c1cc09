import MiniSearch from 'minisearch';
import { compareStrings, indexBy, parseWordSet } from '../base/collections.ts';
import { stemWords, tokenizeWords } from '../kinds/skill/words.ts';
import type { Skill } from '../model/api/skills.ts';

const MAX_QUERY_WORDS = 64;
/** Words that do not indicate the subject of a query. */
const STOP_WORDS = parseWordSet(
  `a about all an and any are as at be by can could do does for from get have help how i in into is
  it its let make me my need of on or our please s should so some that the these this to up us use
  want was we what when where which why will with would you your`,
);

/** Maps the common name of a format or a tool to the short form used in skill names. */
const SHORT_FORMS = new Map(
  Object.entries({
    powerpoint: 'pptx',
    ppt: 'pptx',
    excel: 'xlsx',
    xls: 'xlsx',
    kubernetes: 'k8s',
    postgresql: 'postgres',
    javascript: 'js',
    typescript: 'ts',
    golang: 'go',
    markdown: 'md',
  }),
);

function normalizeWords(words: readonly string[]): string[] {
  const isWordFile = (index: number) =>
    words[index] === 'word' && /^(?:doc|file)/.test(words[index + 1] ?? '');
  return stemWords(
    words.map((word, index) => (isWordFile(index) ? 'docx' : (SHORT_FORMS.get(word) ?? word))),
  );
}

function tokenizeText(text: string): string[] {
  return normalizeWords(tokenizeWords(text));
}

function tokenizeQuery(query: string): string[] {
  const words = tokenizeWords(query);
  const significantWords = words.filter((word) => !STOP_WORDS.has(word));
  return [...new Set(normalizeWords(significantWords.length > 0 ? significantWords : words))].slice(
    0,
    MAX_QUERY_WORDS,
  );
}

/** Ranks `skills` for `query`. Unchanged skills stay indexed between calls. */
export type SearchIndex = (skills: readonly Skill[], query: string) => Skill[];

export function createSearchIndex(): SearchIndex {
  const index = new MiniSearch<Skill>({
    idField: 'name',
    fields: ['name', 'title', 'description'],
    tokenize: tokenizeText,
    searchOptions: {
      boost: { name: 2 },
      tokenize: tokenizeQuery,
      prefix: (term) => term.length > 2,
      fuzzy: (term) => term.length > 4 && 0.25,
      weights: { prefix: 0.3, fuzzy: 0.2 },
    },
  });
  let indexedSkills: readonly Skill[] = [];
  let skillsByName = new Map<string, Skill>();

  function updateIndex(skills: readonly Skill[]): void {
    const nextByName = indexBy(skills, 'name');
    const isIndexedIn = (skillMap: Map<string, Skill>, { name, title, description }: Skill) =>
      skillMap.get(name)?.title === title && skillMap.get(name)?.description === description;
    index.removeAll(indexedSkills.filter((skill) => !isIndexedIn(nextByName, skill)));
    index.addAll(skills.filter((skill) => !isIndexedIn(skillsByName, skill)));
    [indexedSkills, skillsByName] = [skills, nextByName];
  }

  return (skills, query) => {
    if (skills !== indexedSkills) updateIndex(skills);
    const queryTermSet = new Set(tokenizeQuery(query));
    /**
     * A query that contains a skill's complete name probably refers to that skill, not to similarly
     * named ones.
     */
    const getNameWeight = (name: string) =>
      tokenizeText(name).every((term) => queryTermSet.has(term)) ? 1.5 : 1;
    return index
      .search(query)
      .map(({ id, score, match }) => {
        const isInName = Object.values(match).some((fields) => fields.includes('name'));
        return { id, score: isInName ? score * getNameWeight(id) : score };
      })
      .sort((a, b) => b.score - a.score || compareStrings(a.id, b.id))
      .flatMap(({ id }) => skillsByName.get(id) ?? []);
  };
}
