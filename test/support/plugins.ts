import { createMemoryBlob } from '../../packages/core/src/base/files/blob.ts';
import { createInvalidFile } from '../../packages/core/src/base/files/tree.ts';

export const CLAUDE_MANIFEST = '.claude-plugin/plugin.json';
export const MARKETPLACE = '.claude-plugin/marketplace.json';
export const PLUGIN_SCHEMA = 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json';
export const MCP_SCHEMA = 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json';
export const ESCAPING_SYMLINK = Symbol('a link that leads out');

/** Formats `name` as a `${name}` placeholder. */
export const formatVariable = (name) => `\${${name}}`;
export const PLUGIN_ROOT_VARIABLE = formatVariable('CLAUDE_PLUGIN_ROOT');

export const buildMarkdown = (header = 'description: Helps.') => `---\n${header}\n---\nDo it.\n`;
export const buildHookEntries = (command) => [{ hooks: [{ type: 'command', command }] }];

const serializeContent = (value) =>
  typeof value === 'string' || Buffer.isBuffer(value) ? value : JSON.stringify(value, null, 2);

/** Returns `files` with each object value serialized as JSON. */
export const serializeJsonFiles = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, value]) => [path, serializeContent(value)]));

export const buildPluginTree = (files) =>
  new Map(
    Object.entries(files).map(([path, value]) => [
      path,
      value === ESCAPING_SYMLINK
        ? createInvalidFile('is a link that leads out of the source')
        : { ...createMemoryBlob(Buffer.from(serializeContent(value))), executable: false },
    ]),
  );
