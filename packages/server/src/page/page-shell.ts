import { html } from '@skillyard/web/html';
import { LOGO, renderPage } from '@skillyard/web/page';

/** The static page, without data. Its script populates the elements that have an id. */
export const PAGE_SHELL = renderPage({
  title: 'Skills · Skillyard',
  stylesheet: '/settings/page.css',
  script: '/settings/page.js',
  header: html`<a class="brand" href="#skills">${LOGO}Skillyard <span>Settings</span></a>
    <nav class="tabs" aria-label="Views">
      <a href="#skills" id="skills-tab">Skills</a>
      <a href="#parts" id="parts-tab">Components</a>
      <a href="#conflicts" id="conflicts-tab">Conflicts <span id="open-count"></span></a>
      <a href="#choices" id="choices-tab">Resolutions</a>
    </nav>
    <span id="place" class="muted"></span>`,
  main: html`<noscript><p class="empty">This page needs JavaScript.</p></noscript>
    <form id="sign-in" class="card stack" hidden>
      <h1>Sign in</h1>
      <p class="muted">Open the link that <code>skillyard serve</code> printed, or enter the value of <code>SKILLYARD_TOKEN</code>.</p>
      <div class="row">
        <input name="token" type="password" aria-label="Token" placeholder="Token" required>
        <button class="primary">Sign in</button>
      </div>
    </form>
    <div id="skills-view" class="stack" hidden>
      <div id="summary"></div>
      <div class="panes">
        <div class="card list-pane">
          <input id="filter" type="search" aria-label="Filter skills" placeholder="Filter by name, plugin or description">
          <div id="list"></div>
          <p id="no-match" class="empty" hidden>No skill matches.</p>
        </div>
        <div id="detail"></div>
      </div>
    </div>
    <div id="parts-view" class="stack" hidden></div>
    <div id="conflicts-view" class="stack" hidden></div>
    <div id="choices-view" class="stack" hidden></div>
    <dialog id="question" class="card" aria-labelledby="question-title"></dialog>
    <div id="notices">
      <div id="fault" class="notice bad" role="alert"></div>
      <div id="messages" aria-live="polite"></div>
      <div id="problems"></div>
    </div>`,
});
