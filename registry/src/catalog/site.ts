import { type Content, html } from '@skillyard/web/html';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Settings } from '../settings.ts';

/**
 * The path prefix under which a reverse proxy serves the registry, or an empty string. Every link
 * starts with it.
 */
export function getPathPrefix({ url }: Settings): string {
  return url ? new URL(url).pathname.replace(/\/$/, '') : '';
}

/** Returns the page URLs of one version. Without `version`, they point to `latest`. */
export function buildVersionLinks(root: string, name: string, version?: string) {
  const home = `${root}/-/web/${name}`;
  const query = version ? `?version=${encodeURIComponent(version)}` : '';
  const encodePath = (path: string) => path.split('/').map(encodeURIComponent).join('/');
  return {
    home: home + query,
    files: `${home}/files${query}`,
    versions: `${home}/versions${query}`,
    diff: `${home}/diff`,
    skill: (skill: string) => `${home}/skills/${encodeURIComponent(skill)}${query}`,
    source: (path: string) => `${home}/source/${encodePath(path)}${query}`,
    file: (path: string) => `${home}/files/${encodePath(path)}${query}`,
  };
}

export type Links = ReturnType<typeof buildVersionLinks>;

export function renderDate(time: string): Content {
  const day = new Date(time).toLocaleDateString('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });
  return html`<time datetime="${time}">${day}</time>`;
}

export interface View {
  title: string;
  main: Content;
  status?: ContentfulStatusCode;
  headers?: Record<string, string>;
}
