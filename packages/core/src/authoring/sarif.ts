import type { LintFinding } from '../model/api/authoring.ts';
import type { SarifLog, SarifResult, SarifRule } from '../model/api/sarif.ts';
import { RULES } from './rules.ts';

/** Converts `findings` to SARIF 2.1.0, which code scanning services display as line annotations. */
export function toSarif(findings: readonly LintFinding[], version: string): SarifLog {
  const rules: SarifRule[] = Object.entries(RULES).map(([id, { severity, summary, fix }]) => ({
    id,
    shortDescription: { text: summary },
    help: { text: fix },
    defaultConfiguration: { level: severity },
  }));
  const results: SarifResult[] = findings.map(({ code, severity, message, fix, path, line }) => ({
    ruleId: code,
    level: severity,
    message: { text: `${message} ${fix}` },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: path.split('/').map(encodeURIComponent).join('/') },
          region: { startLine: line },
        },
      },
    ],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'skillyard', version, rules } }, results }],
  };
}
