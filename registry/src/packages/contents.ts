import { readPlugins } from '@skillyard/core/authoring';
import { type FileTree, SkillyardError, tryCatch } from '@skillyard/core/base';
import {
  type Capabilities,
  type Component,
  findItemCapabilities,
  getItemNoun,
} from '@skillyard/core/kinds';
import { ROOT_PLUGIN } from '@skillyard/core/model';
import { type Extension, readExtension } from '@skillyard/core/sources';
import { findPrograms, type Program } from './programs.ts';

/** A subagent, a command, a server or the hooks of a plugin in a package. */
export interface PackageComponent {
  /** Such as `subagent reviewer`. In a marketplace, it includes the plugin's directory. */
  name: string;
  description: string;
  /** The file that declares the component. */
  file: string;
  capabilities: Capabilities | undefined;
  /** Changes whenever the declaration changes. */
  hash: string;
}

/**
 * Reads a package as `add` does. If its plugin manifest is invalid, returns only its skills, as the
 * registry release that stored it did.
 */
export function readPackage(tree: FileTree, name: string, isRepository = false): Extension {
  const pluginExtension = tryCatch(() =>
    readExtension(tree, { name, isRepository, plugin: ROOT_PLUGIN }),
  );
  return pluginExtension instanceof SkillyardError
    ? readExtension(tree, { name, isRepository })
    : pluginExtension;
}

function toPackageComponent(component: Component, root: string): PackageComponent {
  return {
    name: `${getItemNoun(component.kind)} ${component.name}${root && ` in ${root}`}`,
    description: 'body' in component ? component.description : '',
    file: component.file,
    capabilities: findItemCapabilities(component),
    hash: JSON.stringify(component),
  };
}

/** The contents of a version, as the catalog displays them. */
export type PackageContents = Omit<Extension['contents'], 'components'> & {
  components: PackageComponent[];
  programs: Program[];
};

export function readPackageContents(tree: FileTree, name: string): PackageContents {
  const { contents, files } = readPackage(tree, name);
  // A single-plugin package was already read as a plugin. A marketplace's plugins were not.
  const plugins = contents.plugin ? [{ ...contents.plugin, root: '' }] : readPlugins(tree).plugins;
  const components = plugins.flatMap(({ root, components }) =>
    components.map((component) => toPackageComponent(component, root)),
  );
  const programs = findPrograms(tree, {
    installedFiles: new Set(files.values()),
    componentFiles: new Set(components.map(({ file }) => file)),
    capabilities: [...components, ...contents.skills, contents]
      .map(({ capabilities }) => capabilities)
      .concat(Object.values(contents.sectionCapabilities ?? {})),
  });
  return { ...contents, components, programs };
}
