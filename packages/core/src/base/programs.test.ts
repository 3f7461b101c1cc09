import { expect, test } from 'vitest';
import { resolveProgram } from './programs.ts';

const isAlwaysExecutable = () => true;

test.each(['', '.', 'bin', './bin', '../bin', '~/bin', '/work/app/node_modules/.bin/'])(
  'the POSIX entry "%s" is neither searched nor passed on',
  (entry) => {
    const env = { PATH: `${entry}:/usr/bin:${entry}`, LANG: 'C' };
    expect(resolveProgram('git', env, 'linux', isAlwaysExecutable)).toEqual({
      path: '/usr/bin/git',
      env: { PATH: '/usr/bin', LANG: 'C' },
    });
    expect(resolveProgram('git', { PATH: entry }, 'linux', isAlwaysExecutable)).toBeUndefined();
  },
);

test.each(['', '.', '"."', 'bin', '\\bin', '/bin', 'C:', 'C:bin', 'C:\\app\\node_modules\\.bin'])(
  'the Windows entry "%s" is neither searched nor passed on',
  (entry) => {
    const env = { Path: `${entry};"C:\\Program Files\\Git\\cmd"` };
    expect(resolveProgram('git', env, 'win32', (path) => path.endsWith('.exe'))).toEqual({
      path: 'C:\\Program Files\\Git\\cmd\\git.exe',
      env: { Path: 'C:\\Program Files\\Git\\cmd', NoDefaultCurrentDirectoryInExePath: '1' },
    });
  },
);

test('without PATH, only the POSIX default is searched', () => {
  expect(resolveProgram('git', {}, 'linux', isAlwaysExecutable)?.path).toBe('/usr/bin/git');
  expect(resolveProgram('git', {}, 'win32', isAlwaysExecutable)).toBeUndefined();
});
