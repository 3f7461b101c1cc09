// Starts the bundle quickly. Its chunks run from V8 bytecode that has every function compiled, which
// Node's own compile cache lacks, and modules that most runs never call are loaded at their first use.
import fs = require('node:fs');
import vm = require('node:vm');
import flags = require('./v8-flags.cts');

/** Built-in modules that take milliseconds to load, and the chunks that the build marks. */
const DEFERRED =
  /^(?:node:)?(?:child_process|crypto|fs\/promises|https|os|tls|tty)$|^\.\/deferred-/;

const cacheDirectory = `${__dirname}/compiled/${process.version}-${process.arch}`;
const chunks = new Map<string, { exports: object }>();

function compile(name: string): vm.Script {
  const filename = `${__dirname}/${name}`;
  const source = `(function(exports,require,module,__filename,__dirname){${fs.readFileSync(filename, 'latin1')}\n})`;
  const cacheFile = `${cacheDirectory}/${name}.bin`;
  const cachedData = tryOrIgnore(() => fs.readFileSync(cacheFile));
  if (cachedData || !mayWriteCache()) {
    const script = new vm.Script(source, { filename, cachedData });
    // The cache file is truncated, or from another Node build. The next run recreates it.
    if (script.cachedDataRejected && mayWriteCache()) tryOrIgnore(() => fs.rmSync(cacheFile));
    return script;
  }
  // Compiling every function now lets the next run, whatever its command, compile none.
  const script = flags.withoutLazyCompiling(() => new vm.Script(source, { filename }));
  // Several first runs may be doing this at once, from containers in which they have one pid.
  const temporaryFile = `${cacheFile}.${Math.random().toString(36).slice(2)}`;
  tryOrIgnore(() => {
    fs.writeFileSync(temporaryFile, script.createCachedData());
    fs.renameSync(temporaryFile, cacheFile);
  });
  tryOrIgnore(() => fs.rmSync(temporaryFile, { force: true }));
  return script;
}

/** Bytecode is valid for one set of V8 flags, so a run with custom flags writes no cache. */
function mayWriteCache(): boolean {
  if (flags.hasCustomFlags) return false;
  const isWritable = tryOrIgnore(() => {
    fs.mkdirSync(cacheDirectory, { recursive: true });
    fs.accessSync(cacheDirectory, fs.constants.W_OK);
    return true;
  });
  return isWritable ?? false;
}

/** The cache is a speed-up only: where it is absent, read-only or full, the run goes on. */
function tryOrIgnore<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

function loadNow(id: string): object {
  return flags.withDefaultFlags(() => evaluate(id));
}

function evaluate(id: string): object {
  if (!id.startsWith('./')) return require(id);
  let chunk = chunks.get(id);
  if (!chunk) {
    chunk = { exports: {} };
    chunks.set(id, chunk);
    compile(id.slice(2)).runInThisContext()(chunk.exports, load, chunk, __filename, __dirname);
  }
  return chunk.exports;
}

/** Returns a proxy for the exports of module `id`, which loads it on first access. */
function createLazyModule(id: string): object {
  let moduleExports: object | undefined;
  const getExports = () => (moduleExports ??= loadNow(id));
  return new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(getExports(), key),
      set: (_, key, value) => Reflect.set(getExports(), key, value),
      has: (_, key) => key in getExports(),
      ownKeys: () => Reflect.ownKeys(getExports()),
      getOwnPropertyDescriptor(_, key) {
        const descriptor = Reflect.getOwnPropertyDescriptor(getExports(), key);
        return descriptor && { ...descriptor, configurable: true };
      },
    },
  );
}

function load(id: string): object {
  return DEFERRED.test(id) ? createLazyModule(id) : loadNow(id);
}

function compileAll(): void {
  for (const name of fs.readdirSync(__dirname)) if (name.endsWith('.js')) compile(name);
}

/** Returns the exports of main.ts. */
function loadProgram(): object {
  return load(`./${process.env.ENTRY_CHUNK}`);
}

export = { compileAll, loadProgram };
