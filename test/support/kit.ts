import { buildSkillFiles } from './archive.ts';
import { createSandbox } from './sandbox.ts';

export const KIT_SCRIPT_PATH = 'skills/deploy/scripts/go.sh';

/** Creates a project with the extension `kit` installed, and Kiro, an agent that gets copies. */
export async function createSandboxWithKitAndKiro() {
  const sandbox = await createSandbox();
  const { project, registry } = sandbox;
  registry.publish('kit', '1.0.0', {
    ...buildSkillFiles({ deploy: 'Ship.', review: 'Read.' }),
    [KIT_SCRIPT_PATH]: { data: 'honest', mode: 0o755 },
  });
  project.write({ '.kiro/settings.json': '{}' });
  await project.ok('add', 'kit');
  commitAll(project);
  return sandbox;
}

export function commitAll(directory) {
  directory.git('add', '-A');
  directory.git('commit', '-q', '--allow-empty', '-m', 'Work');
}

export const getGitStatus = (directory) => directory.git('status', '--porcelain', '-uall');
export const getDiagnosticCodes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
export const getFailedCheckCodes = async (directory) =>
  getDiagnosticCodes(JSON.parse((await directory.reportsFailure('check', '--json')).stdout));
