// The git repositories that the walk installs from.

/** Skills by extension. `kit` and `extra` conflict on `review`. `tools` is a plugin. */
export const EXTENSIONS = {
  kit: ['deploy', 'review'],
  extra: ['review', 'notes'],
  tools: ['lint'],
};
/** Of `task-1` to `task-1200`, the source `large` has 1,029. Every seventh name is left for the user. */
export const LARGE_SOURCE_GAPS = Array.from(
  { length: 171 },
  (_, index) => `task-${7 * (index + 1)}`,
);

export const getSourceSpec = (extension) => `git+file://$W/${extension}`;

function getPluginFiles(version) {
  const SessionStart = [{ hooks: [{ type: 'command', command: `echo ${version}` }] }];
  const docs = { command: 'node', args: [`\${CLAUDE_PLUGIN_ROOT}/server.cjs`, `${version}`] };
  const remote = { type: 'http', url: `http://127.0.0.1:9/${version}` };
  return {
    '.claude-plugin/plugin.json': '{"name":"tools"}',
    'agents/checker.md': `---\\nname: checker\\ndescription: Use it.\\n---\\nCheck ${version}.`,
    'commands/ship.md': `---\\ndescription: Use it.\\n---\\nShip ${version}.`,
    'hooks/hooks.json': JSON.stringify({ hooks: { SessionStart } }),
    '.mcp.json': JSON.stringify({ mcpServers: { docs, remote } }),
    'server.cjs': `// ${version}`,
  };
}

/**
 * Returns the shell line that commits `version` of `extension`. `review` changes in its last line,
 * where edits are appended, so that its merges conflict.
 */
export function formatRelease(extension, version) {
  const commands = EXTENSIONS[extension].flatMap((name) => {
    const lines = [`${extension} ${version}`, 'One.', 'Two.', 'Three.'];
    const body = (name === 'review' ? lines.reverse() : lines).join('\\n');
    return [
      `write_skill skills/${name} '${body}'`,
      `write_file skills/${name}/scripts/run.sh 'echo ${version}'`,
    ];
  });
  const files =
    extension === 'tools' ? getPluginFiles(version) : { 'package.json': `{"name":"${extension}"}` };
  for (const [path, content] of Object.entries(files)) {
    commands.push(`write_file ${path} '${content}'`);
  }
  return `(cd "$W/${extension}" && ${commands.join(' && ')} && commit_all)`;
}

/** Returns the shell line that creates the source `large`. */
export function formatLargeSource() {
  const loop =
    'for n in $(seq 1200); do [ $((n % 7)) = 0 ] || write_skill skills/task-$n Run.; done';
  return `(git init -q "$W/large" && cd "$W/large" && ${loop} && commit_all)`;
}
