import { buildSkillFiles, buildSkillMarkdown } from './archive.ts';
import { createSandbox } from './sandbox.ts';

export const buildUnmanagedSkill = (directory, name, body?) => ({
  [`${directory}/${name}/SKILL.md`]: buildSkillMarkdown(name, body),
});

/**
 * Creates a repository with the extension `base` at its root, `react` in `apps/web` and `sql` in
 * `apps/api`.
 */
export async function createMonorepo() {
  const sandbox = await createSandbox();
  const { project, registry } = sandbox;
  /** Publishes `version` of all three extensions. Every skill's body is its version. */
  function release(version) {
    for (const [name, skillName] of Object.entries({
      base: 'deploy',
      react: 'hooks',
      sql: 'queries',
    }))
      registry.publish(name, version, buildSkillFiles({ [skillName]: version }));
  }
  release('1.0.0');
  const [web, api] = [project.at('apps/web'), project.at('apps/api')];
  await project.ok('add', 'base');
  await web.ok('add', '--here', 'react');
  await api.ok('add', '--here', 'sql');
  return { ...sandbox, web, api, release };
}
