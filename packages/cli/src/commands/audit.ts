import { formatCount } from '@skillyard/core/base';
import { type AuditReport, auditPins } from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { GLOBAL_OPTION } from '../options.ts';
import { style } from '../terminal.ts';
import { abbreviateList, toSingleLine } from '../views/text.ts';

const MAX_REASON_LENGTH = 500;

export const command: Command<{ global?: boolean }, AuditReport> = {
  options: [GLOBAL_OPTION],
  examples: ['audit', 'audit --json'],
  run: ({ context, options }) => auditPins(context, options),
  printResult({ pins, skipped }, { terminal, options }) {
    const findings = pins.filter(({ status }) => status !== 'ok');
    for (const { name, version, status, folder, reason = '' } of findings) {
      const label = status === 'deprecated' ? style.yellow('warning') : style.red('error');
      const state = status === 'unknown' ? 'could not be checked' : `is ${status}`;
      terminal.out(
        `${label}: ${name}@${version}${folder ? ` in ${toSingleLine(folder)}` : ''} ${state}. ${toSingleLine(reason, MAX_REASON_LENGTH)}`.trimEnd(),
      );
    }
    const summary = findings.length > 0 ? formatCount(findings.length, 'finding') : 'no problems';
    terminal.err(`Audited ${formatCount(pins.length, 'pin')}: ${summary}.`);
    if (skipped.length > 0)
      terminal.err(`Not from a registry, so not checked: ${abbreviateList(skipped)}`);
    if (findings.every(({ status }) => status === 'unknown')) return;
    const globalFlag = options.global ? ' -g' : '';
    terminal.err(
      `${style.cyan('next')}: Upgrade with \`skillyard update${globalFlag} <name>\`. Where the registry no longer has the pin, use \`skillyard add${globalFlag} <name>\` or \`skillyard remove${globalFlag} <name>\`.`,
    );
  },
  hasFailed: ({ ok }) => !ok,
};
