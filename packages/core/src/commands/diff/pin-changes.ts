import { getOwnProperty } from '../../base/collections.ts';
import { SkillyardError } from '../../base/errors.ts';
import type { PinChange } from '../../model/api/diff.ts';
import { isSameRelease, type Pins } from '../../model/lockfile.ts';
import { buildCompareUrl, readHistory } from '../../sources/git/history.ts';
import { isGitSpec } from '../../sources/git/spec.ts';
import type { OpenSession } from '../../sources/session.ts';
import { parseSpec } from '../../sources/spec.ts';

export function describePinChanges(
  before: Pins,
  after: Pins,
  session: OpenSession,
  warn: (message: string) => void,
): Promise<PinChange[]> {
  async function describePinChange(name: string): Promise<PinChange | []> {
    const [oldPin, pin] = [getOwnProperty(before, name), getOwnProperty(after, name)];
    const [oldSpec, spec] = [oldPin, pin].map(
      (sidePin) => sidePin && parseSpec(name, sidePin.spec),
    );
    const isSameSource = oldSpec?.origin === spec?.origin;
    if (isSameSource && isSameRelease(oldPin, pin)) return [];
    const pinChange = { name, from: oldPin?.version ?? null, to: pin?.version ?? null };
    if (!isSameSource) return { ...pinChange, source: spec?.text };
    const [from, to] = [oldPin?.commit, pin?.commit];
    if (!isGitSpec(spec) || !from || !to || from === to) return pinChange;
    const history = await readHistory(spec, from, to, session).catch((error) => {
      if (!(error instanceof SkillyardError)) throw error;
      warn(`The commits of ${name} could not be listed. ${error.message}`);
      return undefined;
    });
    const url = history?.isRollback
      ? buildCompareUrl(spec, to, from)
      : buildCompareUrl(spec, from, to);
    return {
      ...pinChange,
      commits: history?.commits.map(({ id, subject }) => ({ id, subject })),
      isRollback: history?.isRollback,
      isComplete: history?.isComplete,
      compareUrl: url,
    };
  }
  const names = Object.keys({ ...before, ...after }).sort();
  return Promise.all(names.map(describePinChange)).then((pinChanges) => pinChanges.flat());
}
