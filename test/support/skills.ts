/** Builds a SKILL.md. `header` adds fields, or overrides the name and the description. */
export function buildSkillText(name, body = `Do ${name}.`, header = {}) {
  const fields = Object.entries({ name, description: `Use for ${name}.`, ...header });
  return `---\n${fields.map(([key, value]) => `${key}: ${value}\n`).join('')}---\n${body}\n`;
}

/** Builds minimal skills called `names`, as files under `root`. */
export function buildSkillsInDirectory(root, ...names) {
  return Object.fromEntries(
    names.map((name) => [`${root}/${name}/SKILL.md`, buildSkillText(name)]),
  );
}
