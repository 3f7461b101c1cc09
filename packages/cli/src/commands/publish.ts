import type { PublishOptions, PublishResult, WorkspaceReport } from '@skillyard/core/authoring';
import { publish, publishWorkspace } from '@skillyard/core/authoring';
import type { Command } from '../command.ts';
import { promptForSecret } from '../prompts.ts';
import { style } from '../terminal.ts';
import { printPackageContents } from '../views/package-contents.ts';
import { toSingleLine } from '../views/text.ts';

interface Options extends PublishOptions {
  recursive?: boolean;
}

export const command: Command<Options, PublishResult | WorkspaceReport> = {
  options: [
    ['-r, --recursive', 'every extension of the workspace whose version is not published yet'],
    ['--registry <url>', 'publish to this registry, overriding publishConfig and .npmrc'],
    ['--tag <tag>', 'the dist-tag to move (default: latest)'],
    [
      '--access <level>',
      'who may read it (default: the registry decides)',
      ['public', 'restricted'],
    ],
    ['--otp <code>', 'a one-time password'],
    ['--provenance', 'unsupported: only npm publish can sign a tarball'],
    ['--no-provenance', 'publish although a setting requires provenance'],
    ['--dry-run', 'show the contents and the destination, and send nothing'],
    ['-y, --yes', 'accepted for scripts; publish asks for no confirmation'],
  ],
  examples: [
    'publish --dry-run',
    'publish --access public',
    'publish -r',
    'publish acme-kit-2.0.0-rc.1.tgz --tag next',
  ],
  async run({ args: [path], options, context, terminal }) {
    const promptForOtp = async () => {
      terminal.progress('');
      return (await promptForSecret('One-time password'))?.replaceAll(' ', '');
    };
    const askOtp = terminal.isInteractive ? promptForOtp : undefined;
    return (options.recursive ? publishWorkspace : publish)(context, path, { ...options, askOtp });
  },
  printResult(result, { terminal }) {
    const { published, skipped } =
      'skipped' in result ? result : { published: [result], skipped: [] };
    for (const { name, version, reason } of skipped) {
      const explanation = reason === 'private' ? 'it is private' : 'it is already published';
      terminal.err(toSingleLine(`Skipped ${name}@${version}: ${explanation}.`));
    }
    for (const publication of published) {
      const { name, version, registry, tag, access, dryRun, pending } = publication;
      printPackageContents(publication, terminal);
      const verb = dryRun ? 'Would publish' : style.green(pending ? 'Submitted' : 'Published');
      const accessLabel = access ? `${access} access` : "the registry's default access";
      terminal.out(`${verb} ${name}@${version} to ${registry} as ${tag}, with ${accessLabel}.`);
      if (pending) terminal.out(toSingleLine(pending));
    }
  },
};
