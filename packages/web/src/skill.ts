import {
  type Capabilities,
  describeCapabilities,
  type SkillSummary,
  sumTokens,
} from '@skillyard/core/kinds';
import { type FileEntry, renderFileList } from './files.ts';
import { type Html, html } from './html.ts';
import { type MarkdownOptions, renderMarkdown } from './markdown.ts';
import { renderTokenCost } from './token-cost.ts';

export interface SkillView
  extends Pick<SkillSummary, 'name' | 'description' | 'tokens' | 'manualOnly'> {
  frontmatter: Record<string, unknown>;
  body: string;
  /** Paths are relative to the skill's directory, as are those passed to `getLinkUrl`. */
  files: readonly FileEntry[];
  capabilities?: Capabilities | undefined;
}

/**
 * Renders a complete skill. Its token cost, header and files are beside the body on a wide screen,
 * and below it on a narrow one.
 */
export function renderSkill(skill: SkillView, options: MarkdownOptions = {}): Html {
  const capabilities = describeCapabilities(skill.capabilities);
  return html`<article class="skill">
    <header>
      <h2>${skill.name}</h2>
      <p>${skill.description}</p>
    </header>
    <div class="skill-parts">
      <div class="card skill-body">${renderMarkdown(skill.body, options)}</div>
      <div class="skill-facts">
        <section><h3>Token cost</h3>${renderTokenCost(sumTokens([skill]))}</section>
        ${renderHeaderFields(skill.frontmatter)}
        ${
          capabilities.length > 0 &&
          html`<section class="notice warn">
            <h3>Can run</h3>
            <ul>${capabilities.map((capability) => html`<li>${capability}</li>`)}</ul>
          </section>`
        }
        <section><h3>Files</h3>${renderFileList(skill.files, options)}</section>
      </div>
    </div>
  </article>`;
}

function renderHeaderFields({ name, description, ...fields }: Record<string, unknown>) {
  const rows = Object.entries(fields).map(
    ([key, value]) =>
      html`<dt>${key}</dt><dd>${typeof value === 'string' ? value : JSON.stringify(value)}</dd>`,
  );
  return rows.length > 0 && html`<section><h3>Header</h3><dl class="fields">${rows}</dl></section>`;
}
