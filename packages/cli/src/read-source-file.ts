// A separate module, so that `show` loads the fetching code only with `--from`.
export { readAvailableFile } from '@skillyard/core/commands';
