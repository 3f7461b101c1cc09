import { createTempDirectory, repositoryRoot, runProgram, writeFiles } from './sandbox.ts';

/** Runs a lint script on a tree of `files`. Returns its exit code and each reported `path:line`. */
export async function runLintScript(name, files) {
  const root = createTempDirectory();
  writeFiles(root, files);
  const args = [`scripts/${name}.ts`, root];
  const { code, stderr } = await runProgram(process.execPath, args, { cwd: repositoryRoot });
  return { code, locations: stderr.split('\n').flatMap((line) => line.split(': ')[0] || []) };
}
