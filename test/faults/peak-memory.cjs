// Preloaded into the CLI, to print its peak memory in KiB. On Linux `maxRSS` would count the memory
// of the test that started it.
const { existsSync, readFileSync } = require('node:fs');

process.on('exit', () => {
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  console.error('peak', /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS);
});
