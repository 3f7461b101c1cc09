import diff from './styles/diff.css?raw';
import elements from './styles/elements.css?raw';
import layout from './styles/layout.css?raw';
import markdown from './styles/markdown.css?raw';
import skill from './styles/skill.css?raw';
import tokenCost from './styles/token-cost.css?raw';
import variables from './styles/variables.css?raw';

/** The rules shared by all pages. Each page appends its specific rules and serves the result. */
export const STYLESHEET = [variables, elements, layout, markdown, skill, tokenCost, diff].join('');
