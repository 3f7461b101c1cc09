import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtCliPath, checkoutRoot, runNode } from './checkout.ts';

const PROJECT_SKILL = `---
name: docker
description: How this team runs its containers. Use before running any command in this project.
---

# Containers

Run every command with \`make shell\`, which picks the right service.
`;

/**
 * Creates a temporary project with two packed extensions in vendor/, and a temporary home. Both are
 * deleted at exit.
 */
export function createDemoProject() {
  const tempDirectory = mkdtempSync(join(tmpdir(), 'skillyard-demo-'));
  process.on('exit', () => rmSync(tempDirectory, { recursive: true, force: true }));
  const [home, project] = [join(tempDirectory, 'home'), join(tempDirectory, 'project')];
  const vendor = join(project, 'vendor');
  for (const directory of [home, vendor]) mkdirSync(directory, { recursive: true });
  writeFileSync(join(project, 'skillyard.json'), '{}\n');
  const { PATH, TERM, NO_COLOR } = process.env;
  const env = { PATH, TERM, NO_COLOR, HOME: home, USERPROFILE: home };

  for (const name of ['swarm', 'docker']) {
    const args = [builtCliPath, 'pack', join(checkoutRoot, 'packages', name), '--out', vendor];
    runNode(args, { cwd: project, env, stdio: 'ignore' });
  }
  const tarballs = readdirSync(vendor).map((name) => `./vendor/${name}`);
  return { project, env, tarballs };
}

export function writeProjectSkill(project: string): void {
  mkdirSync(join(project, '.elyra/skills/docker'), { recursive: true });
  writeFileSync(join(project, '.elyra/skills/docker/SKILL.md'), PROJECT_SKILL);
}

/** Demonstrates the main workflow: add, install, why and list. */
export function runDemo(): void {
  const { project, env, tarballs } = createDemoProject();
  function runStep(comment: string, ...args: string[]): void {
    console.log(`\n# ${comment}\n$ skillyard ${args.join(' ')}`);
    runNode([builtCliPath, ...args], { cwd: project, env, stdio: ['ignore', 1, 1] });
  }

  runStep('Install two extensions, here from their packed tarballs', 'add', ...tarballs);
  writeProjectSkill(project);
  runStep('The team has written .elyra/skills/docker, a skill of its own', 'install');
  runStep("The project's skill owns the name, in every agent", 'why', 'docker');
  runStep('What agents get here', 'list');
  console.log('\nThat ran in a scratch directory. For your own project: npm start -- --help');
}
