import type { Diagnostic } from '../../base/diagnostic.ts';

export interface SarifRule {
  id: string;
  shortDescription: { text: string };
  help: { text: string };
  defaultConfiguration: { level: Diagnostic['severity'] };
}

export interface SarifResult {
  ruleId: string;
  level: Diagnostic['severity'];
  message: { text: string };
  locations: Array<{
    physicalLocation: { artifactLocation: { uri: string }; region: { startLine: number } };
  }>;
}

/** The subset of SARIF 2.1.0 that `lint --format sarif` prints. */
export interface SarifLog {
  $schema: string;
  version: string;
  runs: Array<{
    tool: { driver: { name: string; version: string; rules: SarifRule[] } };
    results: SarifResult[];
  }>;
}
