import { isRecord } from '../base/collections.ts';

/** Settings that do not affect what is started. */
const DESCRIPTIVE_KEY = /^(?:transport|value|description|includeTools)$/;

/**
 * Formats a line such as `docs: npx -y docs-server env={"A":"b"}`. Any change to the launch settings
 * of a hook or a server changes the line. Lockfiles store it, so both formats are fixed: a skill's
 * server has no quotes and no descriptive settings, and a component has no empty settings.
 */
export function formatLaunchSettings(label: string, settings: unknown, isInSkill = false): string {
  const {
    type: _,
    command,
    args,
    url,
    ...rest
  } = isRecord(settings) ? settings : { args: settings };
  const formatWord = (word: unknown) =>
    typeof word === 'string' && (isInSkill || /^[^\s"]+$/.test(word))
      ? word
      : (JSON.stringify(word) ?? []);
  const words = isInSkill
    ? [command, args, url].flat().flatMap(formatWord)
    : [
        ...[command, url].filter((text) => text !== undefined).map(String),
        ...[args ?? []].flat().flatMap(formatWord),
      ];
  const otherSettings = Object.keys(rest)
    .filter((key) => !(isInSkill && DESCRIPTIVE_KEY.test(key)))
    .sort()
    .map((key) => `${key}=${JSON.stringify(rest[key])}`)
    .filter((setting) => isInSkill || !/^\w+=(?:\{\}|undefined)$/.test(setting));
  return [`${label}:`, ...words, ...otherSettings].join(' ');
}
