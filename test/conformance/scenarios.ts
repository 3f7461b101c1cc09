// Each scenario sets up a user and a project, and returns the skills that every agent must list:
// each name maps to the description that distinguishes its skill from others with that name.

const formatSkillFile = (name, description) =>
  `---\nname: ${name}\ndescription: ${description}\n---\nSteps.\n`;
export const createDescribedSkill = (directory, name, description) => ({
  [`${directory}/${name}/SKILL.md`]: formatSkillFile(name, description),
});

function publishConflictingExtensions(registry) {
  registry.publish(
    'personal-kit',
    '1.0.0',
    createDescribedSkill('skills', 'code-review', 'Global extension'),
  );
  registry.publish('team-kit', '1.0.0', {
    ...createDescribedSkill('skills', 'code-review', 'Project extension'),
    ...createDescribedSkill('skills', 'deploy', 'Deploys'),
  });
}

async function setUpThreeWayConflict({ registry, project, home }, { isGlobalFirst }) {
  publishConflictingExtensions(registry);
  if (isGlobalFirst) await home.ok('add', '-g', 'personal-kit');
  project.write(createDescribedSkill('.agents/skills', 'code-review', 'Hand-written'));
  await project.ok('add', 'team-kit');
  if (!isGlobalFirst) await home.ok('add', '-g', 'personal-kit');
  return {
    'code-review': 'Hand-written',
    'code-review-global': 'Global extension',
    deploy: 'Deploys',
  };
}

function createSingleSkillScenario(files, description) {
  return async ({ registry, project }) => {
    registry.publish('kit', '1.0.0', files);
    await project.ok('add', 'kit');
    return { tidy: description };
  };
}

const PROJECT_DIRECTORIES = ['.codex', '.gemini', '.github/skills', '.opencode', '.pi', '.cline'];
const HOME_DIRECTORIES = [
  '.codex',
  '.gemini',
  '.copilot',
  '.config/opencode',
  '.pi/agent',
  '.cline',
];

export const SCENARIOS = {
  'Three skills with one name, global extension first': (user) =>
    setUpThreeWayConflict(user, { isGlobalFirst: true }),

  'Three skills with one name, global extension last': (user) =>
    setUpThreeWayConflict(user, { isGlobalFirst: false }),

  "Three skills with one name, with every agent's directory present": (user) => {
    for (const directory of PROJECT_DIRECTORIES) user.project.at(directory);
    for (const directory of HOME_DIRECTORIES) user.home.at(directory);
    return setUpThreeWayConflict(user, { isGlobalFirst: true });
  },

  async 'Project extension conflicts with global extension'({ registry, project, home }) {
    publishConflictingExtensions(registry);
    await home.ok('add', '-g', 'personal-kit');
    await project.ok('add', 'team-kit');
    return {
      'code-review': 'Project extension',
      'code-review-global': 'Global extension',
      deploy: 'Deploys',
    };
  },

  async 'Unmanaged in `.claude/skills` only'({ project }) {
    project.write({
      'skillyard.json': '{}',
      ...createDescribedSkill('.claude/skills', 'tidy', 'Tidies'),
    });
    await project.ok('install');
    return { tidy: 'Tidies' };
  },

  async 'Renamed by `resolve --as`'({ registry, project }) {
    publishConflictingExtensions(registry);
    project.write(createDescribedSkill('.agents/skills', 'code-review', 'Hand-written'));
    await project.ok('add', 'team-kit');
    await project.ok('resolve', 'code-review', '--from', 'team-kit', '--as', 'kit-review');
    return { 'code-review': 'Hand-written', 'kit-review': 'Project extension', deploy: 'Deploys' };
  },

  'Byte order mark': createSingleSkillScenario(
    { 'skills/tidy/SKILL.md': `\ufeff${formatSkillFile('tidy', 'Tidies')}` },
    'Tidies',
  ),

  'Unquoted colon': createSingleSkillScenario(
    createDescribedSkill('skills', 'tidy', 'Use when: untidy'),
    'Use when: untidy',
  ),

  'Lower-case `skill.md`': createSingleSkillScenario(
    { 'skills/tidy/skill.md': formatSkillFile('tidy', 'Tidies') },
    'Tidies',
  ),

  'Package with `.claude-plugin/plugin.json`': createSingleSkillScenario(
    {
      '.claude-plugin/plugin.json': '{"name":"kit","version":"1.0.0"}',
      ...createDescribedSkill('skills', 'tidy', 'Tidies'),
    },
    'Tidies',
  ),

  'Plugin package with its skill at the root': createSingleSkillScenario(
    {
      '.claude-plugin/plugin.json': '{"name":"kit","version":"1.0.0"}',
      'SKILL.md': formatSkillFile('tidy', 'Tidies'),
    },
    'Tidies',
  ),
};

/**
 * The only conflict that Skillyard reports without resolving. Agents differ, and `why` must predict
 * each.
 */
export async function setUpPersonalProjectConflict({ project, home }) {
  project.write({
    'skillyard.json': '{}',
    ...createDescribedSkill('.agents/skills', 'tidy', 'Project'),
  });
  home.write({
    ...createDescribedSkill('.agents/skills', 'tidy', 'Personal'),
    '.claude/skills/tidy': { link: '../../.agents/skills/tidy' },
  });
  await project.ok('install');
}
