import SCRIPT from '../../browser/main.ts?browser';
import type { App } from '../http/services.ts';
import { throwNotFound } from '../packages/records.ts';
import { ASSET_PATHS, STYLES } from './assets.ts';

const ASSETS = new Map([
  [ASSET_PATHS.stylesheet, { type: 'text/css', text: STYLES }],
  [ASSET_PATHS.script, { type: 'text/javascript', text: SCRIPT }],
]);

export function addAssetRoutes(app: App): void {
  app.get('/-/assets/:file', (ctx) => {
    const { type, text } = ASSETS.get(ctx.req.path) ?? throwNotFound(ctx.req.path);
    return ctx.body(text, 200, {
      'content-type': `${type}; charset=utf-8`,
      'cache-control': 'max-age=31536000, immutable',
    });
  });
}
