import { computeShortHash } from '@skillyard/core/base';
import { STYLESHEET } from '@skillyard/web/stylesheet';
import SCRIPT from '../../browser/main.ts?browser';
import browseStyles from './styles/browse.css?raw';
import extensionStyles from './styles/extension.css?raw';

export const STYLES = [STYLESHEET, browseStyles, extensionStyles].join('');

export const ASSET_PATHS = {
  stylesheet: `/-/assets/${computeShortHash(STYLES, 12)}.css`,
  script: `/-/assets/${computeShortHash(SCRIPT, 12)}.js`,
};
