import { expect, test } from 'vitest';
import { EXCHANGE_PATH, signJobToken } from './provider.ts';
import { createRegistryWithProvider } from './sign-in.ts';
import { createRegistryStorage } from './support.ts';

const GITHUB_ISSUER = 'https://token.actions.githubusercontent.com';

function formatTrustAdd(issuer, claims, target = '@acme') {
  const options = claims.flatMap((claim) => ['--claim', claim]);
  return ['trust', 'add', target, '--as', 'ci', '--issuer', issuer, ...options];
}

// `trust add` sends no request, so it never contacts these issuers.
test('trust add needs a claim that permanently identifies one repository', async () => {
  const { ok, run, token } = await createRegistryStorage();
  await token('ci');
  for (const [issuer, claims] of [
    [GITHUB_ISSUER, ['ref=refs/heads/main']],
    [GITHUB_ISSUER, ['repository=acme/skills', 'repository_owner_id=7']],
    [GITHUB_ISSUER, ['repository_id=acme/skills']],
    [GITHUB_ISSUER, ['repository_id=42', 'event_name=pull_request_target']],
    [`${GITHUB_ISSUER.toUpperCase()}/acme/`, ['sub=repo:acme/skills:ref:refs/heads/main']],
    ['https://git.example.invalid/_services/token', ['repository=acme/skills']],
    ['https://gitlab.example.invalid', ['project_path=acme/skills', 'job_project_id=42']],
    ['https://ci.example.invalid', ['ref=main']],
  ]) {
    const { stdout } = await run(...formatTrustAdd(issuer, claims), '--json');
    expect(JSON.parse(stdout).error?.code, claims.join()).toBe('bad-request');
  }
  await ok(...formatTrustAdd(GITHUB_ISSUER, ['repository_id=42']));
  await ok(...formatTrustAdd('https://gitlab.example.invalid', ['project_id=42']));
  expect(JSON.parse(await ok('trust', 'list', '--json')).rules).toHaveLength(2);
});

test('an exchange needs the id in the rule, and an event that needs write access', async () => {
  const { ok, run, query, provider, server, token } = await createRegistryWithProvider();
  await token('ci');
  for (const [target, ...claims] of [
    ['by-id', 'repository_id=42'],
    ['by-name', 'repository=acme/skills'],
    ['by-path', 'project_path=acme/skills'],
    ['by-project', 'project_id=9'],
    ['by-event', 'repository_id=42', 'event_name=workflow_run'],
  ]) {
    await ok(...formatTrustAdd(provider.issuer, claims, target));
  }
  // A rule as an earlier release stored it.
  await query(
    `insert into trust_rules values ('old', 'by-ref', 'ci', '${provider.issuer}', '{"ref":"main"}')`,
  );
  expect((await run('trust', 'list')).stderr).toContain('Rule old is disabled');

  const withoutGitHub = { repository: undefined, repository_id: undefined, event_name: undefined };
  const gitLab = { ...withoutGitHub, project_path: 'acme/skills', project_id: '9' };
  for (const [name, claims, expectedReason] of [
    ['by-id', {}, undefined],
    ['by-project', gitLab, undefined],
    ['by-event', { event_name: 'workflow_run' }, undefined],
    ['by-id', { repository_id: '43' }, 'no rule'],
    ['by-id', { event_name: 'pull_request_target' }, 'never publish'],
    ['by-id', { event_name: 'workflow_run' }, 'event_name=workflow_run'],
    ['by-id', { event_name: 'issue_comment' }, 'event_name=issue_comment'],
    ['by-name', {}, 'repository_id, which is 42'],
    ['by-path', gitLab, 'project_id, which is 9'],
    ['by-ref', {}, 'repository_id'],
    ['by-ref', withoutGitHub, 'is disabled'],
  ]) {
    const { body } = await server
      .createClient(await signJobToken(provider, claims))
      .request('POST', EXCHANGE_PATH + name);
    expect(body, name).toMatchObject(
      expectedReason
        ? { code: 'unauthorized', message: expect.stringContaining(expectedReason) }
        : { token: expect.stringMatching(/^sky_/) },
    );
  }
});
