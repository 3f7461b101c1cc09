import { escapeUnprintable } from '@skillyard/core/base';
import { type Capabilities, describeCapabilities } from '@skillyard/core/kinds';
import { type Html, html } from '@skillyard/web/html';

/**
 * Renders each command, URL and script untruncated, in a separate element, with whitespace
 * preserved.
 */
export function renderCapabilities(capabilities: Capabilities = {}): Html | false {
  const kinds = Object.entries(capabilities).map(([kind, lines]) => {
    const [label] = describeCapabilities({ [kind]: lines }, () => '');
    return html`<dt>${label}</dt>${lines.map((line) => html`<dd><code>${escapeUnprintable(line)}</code></dd>`)}`;
  });
  return (
    kinds.length > 0 &&
    html`<section class="powers"><h4 class="label">Can run</h4><dl>${kinds}</dl></section>`
  );
}
