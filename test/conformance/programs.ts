import { join } from 'node:path';

/** Disables Bun's optimizing JIT compilers, which cost more than they save in a short-lived process. */
const BUN_ENV = { BUN_JSC_useDFGJIT: '0' };

// The empty catalog replaces a bundled one of every provider's models, which is slow to load.
const getOpenCodeEnv = () => ({
  ...BUN_ENV,
  OPENCODE_MODELS_PATH: join(import.meta.dirname, 'opencode-models.json'),
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
});

/**
 * The programs under test, by their name in `PEERS`.
 * - `agent` is the program's id in Skillyard's table of agents. Major versions share one id.
 * - `getEnv(cacheDirectory)` returns variables that shorten its startup. `cacheDirectory` is shared
 *   by all tests of a run, so it must hold program code only, and no user state.
 */
export const PROGRAMS = {
  claude: { agent: 'claude' },
  codex: { agent: 'codex' },
  gemini: {
    agent: 'gemini',
    // By default it starts a second Node process, to raise the heap limit.
    getEnv: () => ({ GEMINI_CLI_NO_RELAUNCH: 'true' }),
  },
  copilot: {
    agent: 'copilot',
    // By default it extracts 240 MB into each new home directory.
    getEnv: (cacheDirectory) => ({ COPILOT_PKG_CACHE_HOME: join(cacheDirectory, 'copilot') }),
  },
  opencode: { agent: 'opencode', getEnv: getOpenCodeEnv },
  opencode2: { agent: 'opencode', getEnv: getOpenCodeEnv },
  pi: { agent: 'pi' },
  cline: { agent: 'cline', getEnv: () => BUN_ENV },
};

export const PROGRAM_NAMES = Object.keys(PROGRAMS);

export const getAgentId = (program) => PROGRAMS[program].agent;
