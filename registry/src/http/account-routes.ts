import { rejectCiJob } from '../access/grant.ts';
import { revokeToken } from '../access/tokens.ts';
import { requireUser } from '../access/users.ts';
import { toNpmUser } from '../packages/documents.ts';
import type { Authenticator } from './auth.ts';
import type { App, Services } from './services.ts';

export const USER_PREFIX = 'org.couchdb.user:';

export function addAccountRoutes(app: App, { database }: Services, auth: Authenticator): void {
  app.get('/-/whoami', async (ctx) => ctx.json({ username: (await auth.identify(ctx)).user }));

  // `npm logout` revokes the token that it is logged in with.
  app.delete('/-/user/token/:token', async (ctx) => {
    const { id, user } = await auth.signIn(ctx, ctx.req.param('token'));
    await revokeToken(database, id, user);
    return ctx.json({ ok: true });
  });

  // `npm owner` looks a user up before it adds them.
  app.get('/-/user/:id', async (ctx) => {
    rejectCiJob(await auth.identify(ctx));
    const user = ctx.req.param('id').replace(USER_PREFIX, '');
    await requireUser(database, user);
    return ctx.json(toNpmUser(user));
  });
}
