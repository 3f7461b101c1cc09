/** A skill's catalog metadata, without its body. */
export interface SkillSummary {
  name: string;
  title: string;
  description: string;
  scripts: string[];
  references: string[];
  /** Estimates for the three levels: name and description, the body, all references. */
  tokens: { catalog: number; body: number; references: number };
  /**
   * Set by `disable-model-invocation`: users can invoke the skill, but it is omitted from the
   * model's prompt.
   */
  manualOnly?: true;
}
