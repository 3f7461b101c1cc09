import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ignoreErrors, SkillyardError } from './errors.ts';
import { resolveRealPath } from './files/disk.ts';

export type Env = Readonly<Record<string, string | undefined>>;

/** An action of a project's registry settings that requires the user's consent. */
export interface ConsentRequest {
  /** Identifies the exact action, as `SKILLYARD_TRUST` lists it. */
  id: string;
  /** Describes what the project's settings would do. */
  message: string;
  /** A yes/no question for the user. */
  question: string;
}

/** One or more directories, highest priority first. `~/` is the home directory. */
export type DirectoryList = string | URL | ReadonlyArray<string | URL>;

/**
 * A host application's skills directories. They take precedence over agent directories of the same
 * rank.
 */
export interface HostDirectories {
  /** Relative paths are resolved against the project root. */
  project?: DirectoryList | undefined;
  /** Relative paths are resolved against the working directory. */
  user?: DirectoryList | undefined;
}

export interface ContextOptions {
  /** A directory in the project. The default is the working directory. */
  cwd?: string;
  /** The user's home directory. With `false`, none is read or written. */
  home?: string | false;
  /** The directory for the plugin cache and the enabled states. Overrides `SKILLYARD_HOME`. */
  dataFolder?: string | undefined;
  folders?: HostDirectories | undefined;
  /** With `false`, local skills are loaded only from `folders`. */
  agentFolders?: boolean | undefined;
  env?: Env;
  /** Called with a short description of each slow step. */
  onProgress?: (message: string) => void;
  /**
   * Prompts the user. Granted consent is stored in Skillyard's home directory. Without this
   * callback, consent is denied.
   */
  askConsent?: ((request: ConsentRequest) => Promise<boolean>) | undefined;
}

/**
 * The working directory, home directory and environment. The library reads them from here, not from
 * `process`.
 */
export interface Context
  extends Required<Pick<ContextOptions, 'cwd' | 'env' | 'onProgress'>>,
    Pick<ContextOptions, 'askConsent'> {
  home: string;
  /** Contains the global manifest, per-user state and the plugin cache. */
  skillyardHome: string;
  directories: Record<keyof HostDirectories, string[]>;
  agentDirectories: boolean;
  /** The host application's entries for every manifest's `agents`: see `parseHostAgents`. */
  hostAgents?: unknown;
  /**
   * Set if the home directory is disabled. `home` is then a path that cannot exist, as is
   * `skillyardHome` unless the host configures it. `userHome` only prevents that directory from
   * being detected as a project.
   */
  withoutHome?: { userHome: string | undefined };
}

/** A path under a file cannot exist, so every read finds nothing and every write fails. */
const NONEXISTENT_PATH = join(process.execPath, 'no-home');
/** Matches the variables through which package managers and git locate the user's settings. */
const HOME_VARIABLE_PATTERN =
  /^(?:XDG_\w+_HOME|(?:LOCAL)?APPDATA|PNPM_CONFIG_HOME|npm_config_userconfig|GIT_CONFIG_GLOBAL)$/i;

function parseDirectoryList(list: DirectoryList = []): string[] {
  return [list].flat().map((path) => {
    if (path instanceof URL && path.protocol === 'file:') return fileURLToPath(path);
    if (typeof path === 'string' && path.trim() !== '') return path;
    throw new SkillyardError('usage', `"${path}" is not the path of a skills directory.`, {
      hint: 'Pass a path, such as .elyra/skills.',
    });
  });
}

function parseHostDirectories(directories: HostDirectories = {}): Context['directories'] {
  if (Object.keys(directories).every((rank) => rank === 'project' || rank === 'user'))
    return {
      project: parseDirectoryList(directories.project),
      user: parseDirectoryList(directories.user),
    };
  throw new SkillyardError('usage', '"folders" has the wrong shape.', {
    hint: "Pass an object keyed by rank, such as { project: ['.elyra/skills'], user: [builtIn] }.",
  });
}

export function createContext(options: ContextOptions = {}): Context {
  const { env = process.env, onProgress = () => {}, askConsent, agentFolders = true } = options;
  const cwd = resolveRealPath(resolve(options.cwd ?? '.'));
  const commonFields = {
    cwd,
    onProgress,
    askConsent,
    agentDirectories: agentFolders,
    directories: parseHostDirectories(options.folders),
  };
  const homeInEnv = process.platform === 'win32' ? env.USERPROFILE : env.HOME;
  const findHome = () => resolveRealPath(resolve(options.home || homeInEnv || homedir()));
  const configuredDataDirectory = options.dataFolder || env.SKILLYARD_HOME;
  if (options.home !== false) {
    const home = findHome();
    const skillyardHome = resolveRealPath(
      resolve(cwd, configuredDataDirectory || join(home, '.skillyard')),
    );
    return { ...commonFields, home, env, skillyardHome };
  }
  const retainedVariables = Object.entries(env).filter(
    ([name]) => !HOME_VARIABLE_PATTERN.test(name),
  );
  return {
    ...commonFields,
    home: NONEXISTENT_PATH,
    env: {
      ...Object.fromEntries(retainedVariables),
      HOME: NONEXISTENT_PATH,
      USERPROFILE: NONEXISTENT_PATH,
    },
    skillyardHome: configuredDataDirectory
      ? resolveRealPath(resolve(cwd, configuredDataDirectory))
      : NONEXISTENT_PATH,
    // A server's user may have no home directory, or one under an inaccessible directory.
    withoutHome: { userHome: ignoreErrors(findHome) },
  };
}

export function hasDataDirectory({ skillyardHome }: Context): boolean {
  return skillyardHome !== NONEXISTENT_PATH;
}

/** Throws if a change needs Skillyard's or the user's home directory and it is disabled. */
export function assertHomeAvailable(context: Context, isGlobal: boolean): void {
  if (isGlobal && context.withoutHome) {
    throw new SkillyardError(
      'no-home',
      'There are no global skills to change without a home directory.',
      {
        hint: 'Make the change in a project.',
      },
    );
  }
  if (hasDataDirectory(context)) return;
  throw new SkillyardError(
    'no-home',
    'There is no directory for downloads, enabled states and backups.',
    {
      hint: 'The home directory is disabled, so set dataFolder or SKILLYARD_HOME.',
    },
  );
}
