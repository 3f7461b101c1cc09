import { openNpmClient } from '../../network/client.ts';
import type { Session } from '../source.ts';

/** Whether the user has credentials for the package `name`, and its registry requires them. */
export async function isPrivatePackage(name: string, session: Session): Promise<boolean> {
  const client = await openNpmClient(session.context, { projectRoot: session.root });
  const { registry: _, ...credentials } = await client.getAccess(name);
  if (Object.keys(credentials).length === 0) return false;
  // A token does not imply a private package: many users have one for a public registry.
  const url = new URL(name.replace('/', '%2f'), client.getRegistryUrl(name).replace(/\/?$/, '/'));
  return session
    .getClient(name)
    .then((sessionClient) =>
      sessionClient.download(url.href, { subject: name, spool: session.spool }),
    )
    .then(
      () => false,
      () => true,
    );
}
