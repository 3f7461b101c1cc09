import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { getAgentSettingsDirectory } from '../../agents/directories.ts';
import { AGENTS } from '../../agents/table.ts';
import { getField, getStringField } from '../../base/collections.ts';
import type { Context } from '../../base/context.ts';
import { tryStat } from '../../base/files/disk.ts';
import { readJsonFile } from '../../base/files/json-file.ts';
import type { Layer } from '../../model/layer.ts';
import type { InstallRecord, SourceSkill } from './install-record.ts';

const NPM_SOURCE_PATTERN = /^npm:(@?[^@]+)(?:@(.+))?$/;
/** pi puts a ref after an `@` in the path. */
const GIT_SOURCE_PATTERN =
  /^(?:git:(?!\/\/))?((?:\w+:\/\/(?:[^/]*@)?|[\w.-]+@)?([^/:]+)(?::\d+)?[/:]([^@#]+))(?:[@#](.+))?$/;

/** Reads `packages` in the settings of each agent that has them. */
export function readAgentPackageRecords(layer: Layer, context: Context): InstallRecord[] {
  return AGENTS.toReversed().flatMap((agent) => {
    if (!agent.listsPackages) return [];
    const directory = getAgentSettingsDirectory(agent, layer, context);
    const { packages } = readJsonFile(join(directory, 'settings.json'));
    return (Array.isArray(packages) ? packages : []).flatMap((item): InstallRecord | [] => {
      const text = typeof item === 'string' ? item : getStringField(item, 'source');
      const filter = getField(item, 'skills');
      // Without autoload, an entry only adjusts the user's personal package.
      if (!text || getField(item, 'autoload') === false) return [];
      if (Array.isArray(filter) && filter.length === 0) return [];
      const isIncluded = (skill: SourceSkill) =>
        !Array.isArray(filter) || matchesFilter(filter.map(String), skill);
      const selectSkills: InstallRecord['selectSkills'] = ({ skills }) =>
        skills.filter((skill) => skill.isDeclared && isIncluded(skill));
      return {
        tool: agent.id,
        from: directory,
        selectSkills,
        entries: [],
        ...resolvePackageSource(text.trim(), directory, context),
      };
    });
  });
}

function resolvePackageSource(text: string, directory: string, { home }: Context) {
  const findDirectory = (path: string) => (tryStat(path)?.isDirectory() ? path : undefined);
  const [, name, requestedVersion] = NPM_SOURCE_PATTERN.exec(text) ?? [];
  if (name) {
    const privateCopy = findDirectory(join(directory, 'npm/node_modules', name));
    const installedVersion = privateCopy && readJsonFile(join(privateCopy, 'package.json')).version;
    const version = typeof installedVersion === 'string' ? installedVersion : requestedVersion;
    return { source: version ? `${name}@${version}` : name, privateCopy };
  }
  const [, remote, host = '', path = '', ref] =
    (/^(?:git|https?|ssh):/.test(text) && GIT_SOURCE_PATTERN.exec(text)) || [];
  if (!remote) return { source: `file:${text.replace(/^~(?=\/)/, () => home)}` };
  const url = /:\/\/|@/.test(remote) ? remote : `https://${remote}`;
  return {
    source: url.replace(/^(?=https?:|ssh:)/, 'git+'),
    ref,
    privateCopy: findDirectory(join(directory, 'git', host, path.replace(/\.git$/, ''))),
  };
}

/** Globs include and `!` globs exclude. Exact paths prefixed with `+` or `-` take precedence. */
function matchesFilter(filter: readonly string[], { directory }: SourceSkill): boolean {
  const paths = [directory, posix.join(directory, 'SKILL.md')];
  const listPatterns = (prefix: RegExp) =>
    filter
      .filter((pattern) => prefix.test(pattern))
      .map((pattern) => pattern.replace(/^[!+-]?(?:\.\/)?/, ''));
  const hasExactMatch = (prefix: RegExp) =>
    listPatterns(prefix).some((path) => paths.includes(path));
  const matchesGlobs = (globs: string[]) =>
    [...paths, posix.basename(directory)].some((path) =>
      picomatch.isMatch(path, globs.filter(Boolean)),
    );
  if (hasExactMatch(/^[+-]/)) return !hasExactMatch(/^-/);
  const includeGlobs = listPatterns(/^[^!+-]/);
  return (
    (includeGlobs.length === 0 || matchesGlobs(includeGlobs)) && !matchesGlobs(listPatterns(/^!/))
  );
}
