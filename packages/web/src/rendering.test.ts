import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderDiff } from './diff.ts';
import { renderFile } from './files.ts';
import { html } from './html.ts';
import { renderMarkdown } from './markdown.ts';
import { renderSkill } from './skill.ts';

test('a template escapes values, and keeps nested templates', () => {
  const items = ['<b>', 0, false, undefined].map((item) => html`<li>${item}</li>`);
  expect(String(html`<ul title="${'"x\''}">${items}</ul>`)).toBe(
    '<ul title="&quot;x&#39;"><li>&lt;b&gt;</li><li>0</li><li></li><li></li></ul>',
  );
});

test('Markdown yields only harmless elements and links', async () => {
  const fragmentArbitrary = fc.constantFrom(
    ...['<script>', '<img src=x onerror=a>', '[a](', '![a](', ')', '<', '>', '"', '\n', '```'],
    ...['javascript:a', 'JaVa&#115;cript:a', 'data:image/png;base64,A', '//host/a', 'file:a'],
    ...['https://example.invalid/a', ' ', '|a|\n|-:|\n', '# '],
  );
  await fc.assert(
    fc.property(fc.array(fragmentArbitrary, { maxLength: 12 }), (fragments) => {
      const markup = String(renderMarkdown(fragments.join(''), { getLinkUrl: () => '/file' }));
      for (const [tag] of markup.matchAll(/<[^/][^>]*>/g)) {
        expect(tag).toMatch(
          /^<(?!script|img)\w+(?: class="[^"]*")?(?: id="h-[^"]*")?(?: href="(?:(?:\/file)?(?:#h-[^"]*)?|https:[^"]*)")?(?: rel="[^"]*")?>$/,
        );
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('relative links are resolved by getLinkUrl, and images become links', () => {
  const linkTo = (path) => (path === 'docs/a b.md' ? '/files/1' : undefined);
  const text = '[a](docs/a%20b.md#top) [b](gone.md) ![chart](https://example.invalid/c.png)';
  const markup = String(renderMarkdown(text, { getLinkUrl: linkTo }));
  expect(markup).toContain('<a href="/files/1#h-top">a</a> <a>b</a> <small>(gone.md)</small>');
  expect(markup).toContain('nofollow">[image: chart]</a>');
});

test('a skill shows its header, files and cost as text', () => {
  const markup = String(
    renderSkill({
      name: 'deploy',
      description: '<i>Ships</i>',
      frontmatter: { name: 'deploy', metadata: { '<u>': '1.10' } },
      body: '# Steps',
      files: [{ path: '<s>.sh', size: 2048, executable: true }],
      tokens: { catalog: 10, body: 1200, references: 0 },
    }),
  );
  expect(markup).not.toMatch(/<[ius]>/);
  for (const text of ['<h3 id="h-steps">Steps</h3>', '1.10', '2 KiB', '1,200'])
    expect(markup).toContain(text);
});

test('a diff numbers the lines of both sides', () => {
  const markup = String(renderDiff('a\nb\n', 'a\n<c>\n'));
  expect(markup).toContain('<td>2</td><td></td><td>-</td><td><del>b</del>');
  expect(markup).toContain('<td></td><td>2</td><td>+</td><td><ins>&lt;c&gt;</ins>');
});

test('binary files are not rendered', () => {
  expect(String(renderFile('a.png', Buffer.from([0x89, 0])))).toContain('binary');
});

test.each([
  '[//]: # (SECRET)',
  '> [note]: <> "SECRET"',
  '- [unused]:\n  https://example.invalid/SECRET',
  '| a |\n| - |\n| b | SECRET |',
  '> a | b\n> - | -\n> c | d | SECRET',
  '[a](https://example.invalid "SECRET")',
  '[a](SECRET)',
  '[ ](https://example.invalid/SECRET)',
  '![a](b.png "SECRET")',
  '*![a](SECRET)*',
  '```sh SECRET\n```',
  '<!-- SECRET -->',
])('what an agent reads is on the page: %j', (text) => {
  expect(String(renderMarkdown(text)).replace(/<[^>]*>/g, '')).toContain('SECRET');
});

test('ordinary tables and reference links still render', () => {
  const markup = String(
    renderMarkdown(
      'Intro\n| a | b |\n| - | - |\n| c \\| d | [e] |\n\n[e]: https://example.invalid',
    ),
  );
  expect(markup).toContain('<td>c | d</td>');
  expect(markup).toContain('<td><a href="https://example.invalid"');
});

test('a change of thousands of lines is rendered completely', () => {
  const createLines = (word) =>
    Array.from({ length: 3000 }, (_, index) => `${word} ${index}\n`).join('');
  const markup = String(
    renderDiff(`same\n${createLines('old')}end\n`, `same\n${createLines('new')}end\n`),
  );
  expect(markup).toContain('<td>3001</td><td></td><td>-</td><td><del>old 2999</del>');
  expect(markup.match(/<ins>/g)).toHaveLength(3000);
});
