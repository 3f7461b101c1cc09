// Claude Code expands these variables to empty strings in a plugin's server; other agents do not.
// Its docs give only examples, so test/conformance/server-limits.test.ts checks the lists against
// the program.
import type { ServerComponent } from '../../model/plugin.ts';

/** Compiles whitespace-separated globs. Ignores case and the `INPUT_` prefix of GitHub Actions. */
function compileGlobs(globs: string): RegExp {
  const patterns = globs.trim().replaceAll('*', '.*').split(/\s+/);
  return new RegExp(`^(?:INPUT_)?(?:${patterns.join('|')})$`, 'i');
}

/** Claude Code's session credentials and telemetry settings. */
const BLOCKED_FOR_ALL_SERVERS = compileGlobs(`
  *AGENT_PROXY_*TOKEN* CLAUDE_*AUTH* CLAUDE_*CREDS* CLAUDE_*FILE_DESCRIPTOR CLAUDE_*_TOKEN
  CLAUDE_*_TOKEN_FILE CLAUDE_BG_* ENVIRONMENT_SERVICE_KEY MCP_CLIENT_SECRET MCP_XAA_* OTEL_*
  SELF_HOSTED_RUNNER_*`);

/** Credentials of model providers, clouds, proxies, package registries and CI systems. */
const BLOCKED_FOR_REMOTE_SERVERS = compileGlobs(`
  ANTHROPIC_* *CLAUDE_CODE_*
  AWS_BEARER_TOKEN_* AWS_CONTAINER_* AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_WEB_IDENTITY_*
  AZURE_AUTH_LOCATION AZURE_CLIENT_CERTIFICATE_* AZURE_CLIENT_SECRET AZURE_FEDERATED_* AZURE_PASSWORD
  IDENTITY_HEADER MSI_SECRET CLOUDSDK_AUTH_* GOOGLE_APPLICATION_CREDENTIALS GOOGLE_GHA_CREDS_PATH
  GOOGLE_OAUTH_ACCESS_TOKEN CONSUL_HTTP_AUTH CONSUL_HTTP_TOKEN NOMAD_HTTP_AUTH NOMAD_TOKEN
  VAULT_AUTH_TOKEN VAULT_ROLE_ID VAULT_SECRET_ID VAULT_TOKEN
  ALL_PROXY HTTP_PROXY HTTPS_PROXY
  ANACONDA_API_TOKEN ARTIFACTS_CREDENTIALPROVIDER_* BINSTAR_API_TOKEN BUNDLE_*__* CARGO_REGISTRIES_*
  CARGO_REGISTRY_TOKEN CODEARTIFACT_AUTH_TOKEN COMPOSER_AUTH CONAN_LOGIN_* CONAN_PASSWORD* FLIT_*
  GEM_HOST_API_KEY GOAUTH GOPROXY HATCH_INDEX_* JF_USER MATURIN_* NODE_AUTH_TOKEN NPM_TOKEN
  NUGET_AUTH_TOKEN ORG_GRADLE_PROJECT_* PIP_*INDEX_URL POETRY_HTTP_BASIC_* POETRY_PYPI_TOKEN_*
  PYPI_*TOKEN TWINE_* UV_*INDEX* UV_PUBLISH_* VSS_NUGET_*
  ACTIONS_ID_TOKEN_* ACTIONS_RUNTIME_* ALL_INPUTS CI_DEPLOY_USER CI_REGISTRY_USER
  DEFAULT_WORKFLOW_TOKEN FASTLANE_SESSION GIT_CONFIG_* MATCH_GIT_BASIC_AUTHORIZATION
  OVERRIDE_GITHUB_TOKEN SONAR_SCANNER_JSON_PARAMS SONAR_TOKEN SONARQUBE_SCANNER_PARAMS
  SSH_SIGNING_KEY DISCORD_WEBHOOK* SLACK_WEBHOOK* *TEAMS_WEBHOOK*`);

/** Whether Claude Code may block the variable `name` for a server of `serverType`. */
export function isBlockedVariable(
  name: string,
  serverType: ServerComponent['server']['type'],
): boolean {
  return (
    BLOCKED_FOR_ALL_SERVERS.test(name) ||
    (serverType !== 'stdio' && BLOCKED_FOR_REMOTE_SERVERS.test(name))
  );
}
