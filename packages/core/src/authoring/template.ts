import { stringify } from 'yaml';

const TEMPLATE_BODY =
  'TODO: Write the steps, and sharpen the description above: it is all that an agent sees until it picks this skill. Keep this file short. Put detail in references/ and programs in scripts/, and name them here.';

/** Renders the SKILL.md that `init` creates. */
export function renderSkillTemplate(name: string, customDescription: string | undefined): string {
  const topic = name.replaceAll('-', ' ');
  const description =
    customDescription?.trim() || `Guides work on ${topic}. Use when the user asks about ${topic}.`;
  return `---
${stringify({ name, description }, { lineWidth: 0, version: '1.1' })}---

# ${topic.replace(/^./u, (letter) => letter.toUpperCase())}

${TEMPLATE_BODY}
`;
}

/** Whether `body` is the unmodified template, ignoring line wrapping. */
export function isTemplate(body: string): boolean {
  return (
    body.length < 1000 &&
    body.trim().replace(/^# .*/, '').trim().replace(/\s+/g, ' ') === TEMPLATE_BODY
  );
}
