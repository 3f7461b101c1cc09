import { posix } from 'node:path';
import { readBlob } from '../../base/files/blob.ts';
import { getSubtree } from '../../base/files/tree.ts';
import { decodeText } from '../../kinds/skill/parse.ts';
import { type Bundle, type ExtensionSkill, splitSkillName } from '../../model/extension.ts';
import { pickSkillFile, SKILL_FILE } from '../../model/skill-name.ts';
import { iterateMarkdownLines } from '../references/markdown-regions.ts';

const NAME_PATTERN = String.raw`([a-z0-9][a-z0-9-]{0,63})(?![\w-])`;
const QUOTE_PATTERN = '[`*"\']{1,3}';
/**
 * The ways to call a skill: `/name`, `plugin:name`, "the `name` skill", "skill `name`", "the two-
 * words skill".
 */
const CALL_PATTERNS = [
  String.raw`(?<=^|[\s(\`"*])/${NAME_PATTERN}(?!/|[.:]\w)`,
  String.raw`(?<=^|[\s(\`"*/])[a-z][a-z0-9-]{1,63}:${NAME_PATTERN}`,
  `${QUOTE_PATTERN}${NAME_PATTERN}${QUOTE_PATTERN} (?:sub-)?skill`,
  `[Ss]kill:? ${QUOTE_PATTERN}${NAME_PATTERN}${QUOTE_PATTERN}`,
  `(?<= )(?=[a-z0-9]{1,63}-)${NAME_PATTERN} skill`,
].map((source) => new RegExp(source, 'g'));
/** Matches every line that a call pattern matches, and few others. */
const CALL_PREFILTER = /(?<![^\s(`"*])\/[a-z0-9]|[a-z0-9-]:[a-z0-9]|kill/;

/** Under these headings and in these sentences, a skill is only recommended or excluded, not called. */
const REFERENCE_HEADING =
  /related|see also|when not|not for|next steps?|further|resources|references/i;
const REFERENCE_SENTENCE = /\b(?:see|instead|related|not for|pairs? with)\b/i;
/** A negation excludes only the text after it. */
const NEGATION = /\b(?:do not|don't|never)\b.*/i;

/** Finds the SKILL.md of a skill, in any letter case. */
export function findSkillFile({ files }: Bundle, { directory, rewrittenFileName }: ExtensionSkill) {
  const defaultFile = files.get(`${directory}/${rewrittenFileName ?? SKILL_FILE}`);
  if (defaultFile) return defaultFile;
  const skillPaths = [...getSubtree(files, directory).keys()];
  return files.get(`${directory}/${pickSkillFile(skillPaths)}`);
}

/** Creates a function that lists the other skills of an extension that a skill's instructions call. */
export function createSkillCallFinder(bundle: Bundle): (skill: ExtensionSkill) => string[] {
  const byName = Map.groupBy(bundle.contents.skills, ({ name }) => splitSkillName(name).name);
  // Claude Code also identifies a plugin's skill by its directory name.
  const byDirectory = Map.groupBy(bundle.contents.skills, ({ directory }) =>
    posix.basename(directory),
  );
  return (skill) => {
    const file = findSkillFile(bundle, skill);
    const text = file ? decodeText(readBlob(file)) : '';
    const caller = splitSkillName(skill.name);
    // If several plugins have a skill with this name, prefer the fully qualified one or that of the
    // caller's plugin.
    const isIntended = ({ name }: ExtensionSkill) =>
      text.includes(name) || splitSkillName(name).plugin === caller.plugin;
    const calledNames = [...parseCalledNames(text)].flatMap((name) => {
      const matchingSkills: readonly ExtensionSkill[] =
        byName.get(name) ?? byDirectory.get(name) ?? [];
      const candidates = matchingSkills.includes(skill) ? [] : matchingSkills;
      return (candidates.some(isIntended) ? candidates.filter(isIntended) : candidates).map(
        (candidate) => candidate.name,
      );
    });
    return [...new Set(calledNames)].sort();
  };
}

function parseCalledNames(text: string): Set<string> {
  const names = new Set<string>();
  let isInReferenceSection = false;
  for (const { line, region } of iterateMarkdownLines(text)) {
    if (region !== 'prose') continue;
    if (/^#{1,6} /.test(line)) isInReferenceSection = REFERENCE_HEADING.test(line);
    if (isInReferenceSection || !CALL_PREFILTER.test(line)) continue;
    for (const sentence of line.split(/(?<=[.!?]) /)) {
      if (REFERENCE_SENTENCE.test(sentence)) continue;
      for (const pattern of CALL_PATTERNS)
        for (const [, name = ''] of sentence.replace(NEGATION, '').matchAll(pattern))
          names.add(name);
    }
  }
  return names;
}
