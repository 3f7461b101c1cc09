import { DIRECTORY_SOURCE, NESTED_LAYER, SKILL_DIRECTORIES } from './layout.ts';
import { runCommand } from './run-command.ts';
import { EXTENSIONS, formatLargeSource, formatRelease, getSourceSpec } from './sources.ts';
import { createToken } from './tokens.ts';

const GIT_CONFIG = '[user]\\nname=Test\\nemail=test@example.invalid\\n[init]\\ndefaultBranch=main';

/** Returns a file name that the root `.gitignore` matches only under `directory`. */
export const getKeyFileName = (directory) => `${/\w+/.exec(directory)[0]}.key`;

const IGNORE_PATTERNS = [...SKILL_DIRECTORIES, DIRECTORY_SOURCE]
  .map((directory) => `**/${directory}/**/${getKeyFileName(directory)}`)
  .concat('.env');

async function runOrThrow(fixture, ...lines) {
  for (const line of lines) {
    const { code, stderr } = await fixture.runShell(line);
    if (code !== 0) throw new Error(`${line}\n${stderr}`);
  }
}

async function runCommandOrThrow(fixture, args) {
  const { code, stderr } = await runCommand(fixture, `${args} --yes`);
  if (code !== 0) throw new Error(`skillyard ${args}\n${stderr}`);
}

/** Creates the sources, a project with the extension `kit`, a bare repository and a second clone. */
export async function setUpFixture(fixture, { isVendored, isLarge }) {
  const [project, teammate] = fixture.checkouts;
  const agents = isLarge ? [] : ['.codex', '.gemini', '.opencode'];
  if (fixture.mode !== 'links') agents.push('.kiro');
  const directorySourceSkill = `${DIRECTORY_SOURCE}/skills/format`;
  await runOrThrow(
    fixture,
    ...[project, teammate].flatMap(({ home }) => [
      `write_file "$W/${home.name}/.gitconfig" '${GIT_CONFIG}'`,
      `mkdir "$W/${home.name}/.codex" "$W/${home.name}/.gemini"`,
    ]),
    ...Object.keys(EXTENSIONS).map(
      (name) => `git init -q "$W/${name}" && ${formatRelease(name, 0)}`,
    ),
    ...(isLarge ? [formatLargeSource()] : []),
    'git init -q --bare "$W/origin.git" && git init -q "$W/project"',
  );
  fixture.enterCheckout(project);
  await runOrThrow(
    fixture,
    'git remote add origin "$W/origin.git"',
    `write_file package.json '{"name":"project","version":"1.0.0"}'`,
    `write_file .gitignore '${IGNORE_PATTERNS.join('\\n')}'`,
    `write_skill skills/published Run. && write_file ${NESTED_LAYER}README.md Web.`,
    `write_skill ${directorySourceSkill} ${createToken(fixture, 'own', `${directorySourceSkill}/SKILL.md`)}`,
    `for agent in ${agents.join(' ')}; do write_file $agent/README.md Settings.; done`,
  );
  await runCommandOrThrow(fixture, `add ${getSourceSpec('kit')}`);
  if (isLarge) await runCommandOrThrow(fixture, `add ${getSourceSpec('large')}`);
  if (isVendored) await runCommandOrThrow(fixture, 'vendor');
  await runOrThrow(
    fixture,
    'commit_all && git push -q origin main && git clone -q "$W/origin.git" "$W/teammate"',
  );
}
