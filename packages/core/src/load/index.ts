export { findGitRoot } from '../base/git/repository.ts';
export { closeEnabledStateStores } from './enabled-state-store.ts';
