import type { JWTPayload } from 'jose';

type RuleConditions = Pick<TrustRule, 'issuer' | 'claims'>;

/**
 * The claim that permanently identifies a repository on each CI service. A repository's name does
 * not: after a rename or a deletion, someone else can register it.
 */
const CI_SERVICES = [
  {
    idClaim: 'repository_id',
    issuerPattern:
      /^https:\/\/token\.actions\.(?:githubusercontent|[^/]+\.ghe)\.com\.?(?:\/|$)|\/_services\/token\/?$/,
  },
  { idClaim: 'project_id', issuerPattern: /^https:\/\/gitlab\./ },
];

/** The claims by which any other issuer may identify one repository. */
const REPOSITORY_CLAIM =
  /^(?:sub|repository|project_path)$|(?:repository|project|pipeline)[_-]?(?:uu)?id$/i;

/** This GitHub event runs for a fork's pull request, with the identity of the base repository. */
const FORBIDDEN_EVENT = 'pull_request_target';

/**
 * The GitHub events that need write access to the repository. An outsider can cause many others,
 * such as `issue_comment` and `workflow_run`, and those also run with the default branch as `ref`.
 */
const DEFAULT_EVENTS = [
  'push',
  'create',
  'release',
  'schedule',
  'workflow_dispatch',
  'repository_dispatch',
];

/** Returns why a rule must accept no job, as a clause, or undefined if the rule is valid. */
export function findRuleViolation({ issuer, claims }: RuleConditions): string | undefined {
  if (claims.event_name === FORBIDDEN_EVENT) return `${FORBIDDEN_EVENT} jobs never publish`;
  const issuerUrl = URL.parse(issuer)?.href ?? issuer;
  const service = CI_SERVICES.find(({ issuerPattern }) => issuerPattern.test(issuerUrl));
  if (service) {
    if (/^\d+$/.test(claims[service.idClaim] ?? '')) return undefined;
    return `it needs --claim ${service.idClaim}=<number>, the repository's immutable id`;
  }
  if (Object.keys(claims).some((name) => REPOSITORY_CLAIM.test(name))) return undefined;
  return 'it needs a claim that identifies one repository, such as repository_id, project_id or sub';
}

/** Returns why `rule` must not accept a job whose claims match it, as a clause, or undefined. */
export function findJobViolation(rule: TrustRule, job: JWTPayload): string | undefined {
  const { event_name: event } = job;
  if (event === FORBIDDEN_EVENT) return `${FORBIDDEN_EVENT} jobs never publish`;
  // A self-hosted service can have any issuer URL, so detect the service from the job's claims.
  const service = CI_SERVICES.find(({ idClaim }) => job[idClaim] !== undefined);
  if (service && !Object.hasOwn(rule.claims, service.idClaim)) {
    return `rule ${rule.id} needs the claim ${service.idClaim}, which is ${job[service.idClaim]} for this job`;
  }
  const ruleViolation = findRuleViolation(rule);
  if (ruleViolation) return `rule ${rule.id} is disabled: ${ruleViolation}`;
  if (event === undefined || rule.claims.event_name || DEFAULT_EVENTS.includes(String(event))) {
    return undefined;
  }
  return `rule ${rule.id} accepts the event ${event} only with the claim event_name=${event}`;
}

/** Lets the CI jobs whose identity has all of `claims` publish as `user`. */
export interface TrustRule {
  id: string;
  /** A package, or a scope. */
  target: string;
  user: string;
  issuer: string;
  claims: Record<string, string>;
}
