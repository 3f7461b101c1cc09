// Runs first in each program and npm script, so it uses only syntax that old Node versions can
// parse.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(
    `error: Skillyard needs Node 26 or later, but ${process.execPath} is Node ${process.versions.node}. [unsupported-node]\n` +
      'next: Install Node 26, put it first on your PATH, and run the command again.',
  );
  process.exit(1);
}
