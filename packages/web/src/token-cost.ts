import { formatNumber } from '@skillyard/core/base';
import type { SkillSummary } from '@skillyard/core/kinds';
import { type Html, html } from './html.ts';

export interface BarSegment {
  label: string;
  value: number;
}

/**
 * Renders a bar of up to four segments with a legend. Uses SVG because the content security policy
 * forbids inline styles.
 */
export function renderBar(segments: readonly BarSegment[]): Html {
  let total = 0;
  const rectangles = segments.map(({ value }, index) => {
    total += value;
    return html`<rect class="part-${index}" x="${total - value}" width="${value}" height="1"/>`;
  });
  const legend = segments.map(
    ({ label, value }, index) =>
      html`<li><i class="part-${index}"></i><span>${label}</span> <b>${formatNumber(value)}</b></li>`,
  );
  return html`<div class="bar">
    <svg viewBox="0 0 ${total || 1} 1" preserveAspectRatio="none" aria-hidden="true">${rectangles}</svg>
    <ul>${legend}</ul>
  </div>`;
}

/** Renders a result of `sumTokens` or of `estimatePromptCost`. */
export function renderTokenCost({
  prompt,
  catalog,
  body,
  references,
}: SkillSummary['tokens'] & { prompt?: number }): Html {
  return renderBar([
    {
      label: prompt === undefined ? 'In the catalog' : 'In every prompt',
      value: prompt ?? catalog,
    },
    { label: 'When loaded', value: body },
    { label: 'References', value: references },
  ]);
}
