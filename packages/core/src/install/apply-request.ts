import { applyChange } from './change.ts';
import type { Change } from './open.ts';
import { buildPackageRequests } from './packages.ts';
import { planChange } from './plan.ts';
import type { ChangeRequest } from './request.ts';

/** Plans `request` for the target of `change`, and applies it. */
export async function applyRequest(change: Change, request: ChangeRequest) {
  return applyChange(change, await planChange(change, request));
}

/** Plans a request for the target of `change`, and for each package if the change includes them. */
export async function planWithPackages(
  change: Change,
  buildRequest: (change: Change) => Promise<ChangeRequest>,
) {
  return planChange(
    change,
    await buildRequest(change),
    await buildPackageRequests(change, buildRequest),
  );
}
