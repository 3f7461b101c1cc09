import { posix } from 'node:path';
import { isRecord, parseWordSet } from '../../base/collections.ts';
import { readBlob } from '../../base/files/blob.ts';
import type { TreeFile } from '../../base/files/tree.ts';
import { limits } from '../../base/limits.ts';
import { decodeText } from './parse.ts';

/** File extensions of source code, programs, libraries, installers and build files. */
const CODE_EXTENSIONS = parseWordSet(`
  sh bash zsh ksh csh tcsh dash fish nu xsh elv bats command tool awk sed exp tcl
  ps1 psm1 psd1 bat cmd vbs vbe vb vba bas wsf hta ahk au3 reg lnk desktop service
  applescript scpt osascript jxa
  js mjs cjs jsx ts mts cts tsx vue svelte astro coffee gs
  py pyw pyc pyo pyd pyx pyz pth ipynb rb rake gemspec ru pl pm raku php phar lua luau r rmd qmd jl
  go rs c h cc cpp cxx hpp hh cu m mm swift zig nim nims d v odin cr mojo asm s f f90 f95 pas adb cob
  java kt kts scala sc sbt groovy gradle clj cljs cljc bb cs csx fs fsx dart gd hx sol
  ex exs erl escript hs lhs ml elm lisp el scm rkt fnl vim sql sas do wl wls
  exe com scr dll so dylib node wasm jar war class appimage run msi pkg deb rpm apk whl egg gem
  mk mak make cmake bzl bazel ninja just nix tf dockerfile csproj fsproj vbproj proj targets
`);

/**
 * File extensions of prose, data, schemas and media. An executable bit on these is a packaging
 * artifact.
 */
const DATA_EXTENSIONS = parseWordSet(`
  md mdx mdc markdown txt rst adoc org tex bib rtf pdf log html htm css scss less
  json jsonc json5 jsonl ndjson yaml yml toml ini cfg conf properties csv tsv xml map lock
  xsd dtd rng proto graphql gql avsc schema sarif dot mmd puml drawio excalidraw
  png jpg jpeg gif webp avif bmp ico icns tif tiff svg psd mp3 mp4 wav ogg mov webm
  ttf otf woff woff2 eot docx xlsx pptx dotx potx odt ods odp parquet sqlite db
`);
const DATA_FILE_NAME_PATTERN =
  /^(?:licen[cs]e|copying|notice|readme|changelog|authors|version|py\.typed|\.(?:git|npm|docker)?(?:keep|ignore)|\.gitattributes|\.editorconfig|\.ds_store)$/;

/** Files that configure what a build tool, a package manager or an agent runs or installs. */
const BUILD_FILE_NAMES = parseWordSet(`
  makefile gnumakefile justfile .justfile rakefile taskfile.yml taskfile.yaml cmakelists.txt
  meson.build build.xml pom.xml procfile vagrantfile jenkinsfile snakefile earthfile tiltfile
  brewfile podfile gemfile gemfile.lock composer.json composer.lock
  package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml pnpm-workspace.yaml bun.lock
  bun.lockb bunfig.toml .npmrc .yarnrc .yarnrc.yml deno.json deno.jsonc deno.lock binding.gyp
  pyproject.toml setup.cfg tox.ini pipfile pipfile.lock poetry.lock uv.lock uv.toml pixi.toml
  pip.conf environment.yml environment.yaml cargo.toml cargo.lock go.mod go.work pubspec.yaml
  .envrc .bashrc .zshrc .profile mise.toml .mise.toml .pre-commit-config.yaml lefthook.yml
  devcontainer.json action.yml action.yaml .gitlab-ci.yml hooks.json
`);
const BUILD_FILE_PATTERNS = [
  /(?:^|\/)(?:(?:docker|container)file(?:\.[^/]*)?|(?:docker-)?compose(?:\.[^/]*)?\.ya?ml)$/,
  /(?:^|\/)(?:(?:[\w]+[-_.])?(?:requirements|constraints)(?:[-_./][\w-]+)?\.(?:txt|in))$/,
  /(?:^|\/)\.(?:github\/workflows\/[^/]+\.ya?ml|vscode\/tasks\.json|cargo\/config\.toml)$/,
  /(?:^|\/)\.(?:claude|gemini)\/settings(?:\.local)?\.json$/,
];
const PACKAGE_FIELDS = /^(?:scripts|bin|imports|overrides|resolutions|pnpm|\w*dependencies)$/i;
const TEMPLATE_EXTENSION = /\.(?:template|tmpl|tpl|example|sample|j2|jinja2?)$/;
const SCRIPT_DIRECTORY = /(?:^|\/)(?:scripts|bin|hooks)\//;

/** A shebang, also after a byte order mark; then ELF, Mach-O, a Java class, WebAssembly and PE. */
const EXECUTABLE_MAGIC_BYTES =
  /^(?:(?:\xef\xbb\xbf)?#!(?!\[)|\x7fELF|\xfe\xed\xfa[\xce\xcf]|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe|\0asm|MZ[^\0]*\0)/;

/** Whether a file is executable, or configures what is run or installed. */
export function isRunnableFile(path: string, file: TreeFile): boolean {
  const normalizedPath = path.toLowerCase().replace(TEMPLATE_EXTENSION, '');
  const name = posix.basename(normalizedPath);
  const fileExtension = posix.extname(name).slice(1);
  if (name === '__init__.py' && file.size === 0) return false;
  if (CODE_EXTENSIONS.has(fileExtension) || BUILD_FILE_NAMES.has(name)) return true;
  if (name === 'package.json' && hasScriptsOrDependencies(file)) return true;
  if (fileExtension !== 'md' && BUILD_FILE_PATTERNS.some((pattern) => pattern.test(normalizedPath)))
    return true;
  const isDataFile = DATA_EXTENSIONS.has(fileExtension) || DATA_FILE_NAME_PATTERN.test(name);
  if (!isDataFile && (file.executable || SCRIPT_DIRECTORY.test(normalizedPath))) return true;
  const [firstChunk] = file.chunks();
  return EXECUTABLE_MAGIC_BYTES.test(firstChunk?.toString('latin1', 0, 64) ?? '');
}

/** Parses `file` as a JSON object. Undefined if it is not one, or exceeds the size limit. */
export function readJsonObject(file: TreeFile): Record<string, unknown> | undefined {
  if (file.size > limits.skillFile.max) return undefined;
  try {
    const value: unknown = JSON.parse(decodeText(readBlob(file)));
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** True for a package.json that cannot be parsed, because a more lenient tool may accept it. */
function hasScriptsOrDependencies(file: TreeFile): boolean {
  const fields = readJsonObject(file);
  if (!fields) return true;
  return Object.entries(fields).some(
    ([key, value]) => PACKAGE_FIELDS.test(key) && Object.keys(value ?? {}).length > 0,
  );
}
