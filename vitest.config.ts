import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { createThreadImportPlugin } from './scripts/build/text-imports.ts';

export default defineConfig({
  plugins: [{ ...createThreadImportPlugin(), enforce: 'pre' }],
  ssr: { resolve: { conditions: ['skillyard-source', 'node'] } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than the cores, since tests also wait for timers and servers.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        extends: true,
        test: {
          name: 'main',
          // Files share a worker, so that its modules and its browser are loaded once.
          isolate: false,
          // By default glibc retains freed buffers, and each `fork` copies their page tables. After
          // one large test, that makes starting a process four times as slow.
          env: { MALLOC_MMAP_THRESHOLD_: '32768', MALLOC_ARENA_MAX: '1' },
          include: ['{packages,registry,test}/**/*.test.ts'],
          exclude: ['**/node_modules', 'test/conformance'],
        },
      },
      {
        extends: true,
        test: {
          name: 'conformance',
          include: ['test/conformance/**/*.test.ts'],
          globalSetup: 'test/conformance/global-setup.ts',
        },
      },
    ],
  },
});
