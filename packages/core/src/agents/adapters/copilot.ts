import {
  type AgentAdapter,
  CLAUDE_SKILLS_DIRECTORY,
  SHARED_SKILLS_DIRECTORY,
  TRUST_APPROVAL,
} from '../adapter.ts';

export const copilotAdapter: AgentAdapter = {
  id: 'copilot',
  name: 'Copilot CLI',
  aliases: ['github-copilot'],
  project: '.github/skills',
  global: '.copilot/skills',
  reads: {
    project: ['.github/skills', SHARED_SKILLS_DIRECTORY, CLAUDE_SKILLS_DIRECTORY],
    global: ['.copilot/skills', SHARED_SKILLS_DIRECTORY],
  },
  globalOverride: ['COPILOT_HOME', 'skills'],
  subdirectoryDiscovery: { reads: 'upward', isOrderedByDirectory: true },
  sharesParent: true,
  copies: 'global',
  precedence: 'project',
  searchesNestedDirectories: true,
  catalogLimit: {
    capacity: 15_000,
    computeCost: (name, description) =>
      `<skill>\n  <name>${name}</name>\n  <description></description>\n  <location>project</location>\n</skill>\n`
        .length + description.length,
    omittedOnOverflow: 'descriptions',
  },
  targets: {
    subagent: { format: 'copilot', project: '.github/agents', global: 'agents' },
    mcp: {
      format: 'copilot',
      project: ['.mcp.json', '.github/mcp.json'],
      global: ['mcp-config.json'],
      approval: TRUST_APPROVAL,
    },
  },
};
