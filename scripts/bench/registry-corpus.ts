import { createHash } from 'node:crypto';
import { writeTarball } from '../../packages/core/src/authoring/write-tarball.ts';
import { createMemoryBlob } from '../../packages/core/src/base/files/blob.ts';

export const SKILLS_PER_EXTENSION = 50;
const VOCABULARY_SIZE = 30_000;
const SYLLABLES = [...'bdfgklmnprtvz'].flatMap((consonant) =>
  [...'aou'].map((vowel) => consonant + vowel),
);

/** Returns the synthetic word of frequency `rank`; rank 1 is the most frequent and shortest. */
export function getWordByRank(rank: number): string {
  const prefixRank = Math.floor(rank / SYLLABLES.length);
  return `${prefixRank > 0 ? getWordByRank(prefixRank) : 'x'}${SYLLABLES[rank % SYLLABLES.length]}`;
}

/** Samples `count` words with a Zipf distribution, deterministically from `seed`. */
export function sampleWords(seed: string, count: number): string[] {
  const hashBytes = createHash('shake128', { outputLength: count * 4 })
    .update(seed)
    .digest();
  return Array.from({ length: count }, (_, index) =>
    getWordByRank(Math.floor(VOCABULARY_SIZE ** (hashBytes.readUInt32LE(index * 4) / 2 ** 32))),
  );
}

/** An extension whose skills each have a SKILL.md of about 4 KB. */
export function createCorpusExtension(index: number) {
  return createTextExtension(`corpus-${index}`, SKILLS_PER_EXTENSION, 700);
}

/** Creates an extension with 26 MiB of Markdown, in skills short enough to be indexed completely. */
export function createLargeExtension() {
  return createTextExtension('large', 300, 15_500);
}

function createTextExtension(name: string, skillCount: number, wordsPerSkill: number) {
  const version = '1.0.0';
  const files = new Map([['package.json', JSON.stringify({ name, version })]]);
  for (let index = 0; index < skillCount; index++) {
    const words = sampleWords(`${name} ${index}`, wordsPerSkill);
    const skill = [...words.splice(0, 2), index].join('-');
    const description = `${words.splice(0, 12).join(' ')}. Use when ${words.splice(0, 12).join(' ')}.`;
    const header = `---\nname: ${skill}\ndescription: ${description}\n---\n`;
    files.set(`skills/${skill}/SKILL.md`, `${header}${words.join(' ')}\n`);
  }
  const tree = [...files].map(
    ([path, text]) =>
      [path, { ...createMemoryBlob(Buffer.from(text)), executable: false }] as const,
  );
  const bytes = tree.reduce((sum, [, { size }]) => sum + size, 0);
  return { name, version, bytes, tarball: writeTarball(new Map(tree), 'package/') };
}
