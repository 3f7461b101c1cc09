import { SkillyardError } from '../../base/errors.ts';
import type { Change } from '../../install/open.ts';
import { isGlobal } from '../../model/layer.ts';

export function createAlreadyEjectedError(
  subject: string,
  origin: string,
  hint = 'Edit it in place.',
) {
  return new SkillyardError('already-ejected', `${subject} is already unmanaged, in ${origin}.`, {
    hint,
  });
}

export function noteEjected({ target, note }: Change, subject: string, location: string): void {
  note(
    `${subject} is now unmanaged, in ${location}.${isGlobal(target.layer) ? '' : ' Commit what git status shows.'}`,
  );
}
