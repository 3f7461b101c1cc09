export const SCOPE_LABELS = { project: 'Project', global: 'User', extension: 'Plugin' };

export function buildSkillLink(name: string, file?: string): string {
  return `#skills/${encodeURIComponent(name)}${file ? `/${encodeURIComponent(file)}` : ''}`;
}
