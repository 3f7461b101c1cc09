import { type AgentAdapter, SHARED_SKILLS_DIRECTORY, TRUST_APPROVAL } from '../adapter.ts';

export const piAdapter: AgentAdapter = {
  id: 'pi',
  name: 'pi',
  project: '.pi/skills',
  global: '.pi/agent/skills',
  reads: {
    project: ['.pi/skills', SHARED_SKILLS_DIRECTORY],
    global: ['.pi/agent/skills', SHARED_SKILLS_DIRECTORY],
  },
  globalOverride: ['PI_CODING_AGENT_DIR', 'skills'],
  subdirectoryDiscovery: { reads: 'upward', ancestorSkillsDirectory: SHARED_SKILLS_DIRECTORY },
  ignoresCase: true,
  listsPackages: true,
  precedence: 'project',
  searchesNestedDirectories: true,
  targets: {
    command: { format: 'pi', project: '.pi/prompts', global: 'prompts', approval: TRUST_APPROVAL },
    mcp: {
      format: 'pi',
      project: ['.pi/mcp.json'],
      global: ['mcp.json'],
      approval: TRUST_APPROVAL,
    },
  },
};
