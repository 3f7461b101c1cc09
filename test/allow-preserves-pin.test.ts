// The printed `add … --allow` command grants consent for the pinned files and changes no pin.
import { expect, test } from 'vitest';
import { buildHookFiles, buildPluginFiles, prefixPaths } from './support/plugin.ts';
import { createSandbox } from './support/sandbox.ts';
import { buildHookSkill, getAllowArguments } from './support/skill-declarations.ts';
import { createUpstream } from './support/upstream.ts';

const CONTENTS = {
  plugin: (marker) => buildPluginFiles('kit', buildHookFiles(`echo ${marker}`)),
  skill: (marker) => ({ 'skills/fmt/SKILL.md': buildHookSkill('fmt', `echo ${marker}`) }),
};

/**
 * Each function publishes version one, and returns the `add` arguments and a function that
 * publishes version two.
 */
const SOURCES = {
  'an npm package': ({ registry }, getFiles) => {
    registry.publish('kit', '1.0.0', getFiles('one'));
    return [['kit'], () => registry.publish('kit', '1.1.0', getFiles('two'))];
  },
  'an npm tag': (fixture, getFiles) => [
    ['kit@latest'],
    SOURCES['an npm package'](fixture, getFiles)[1],
  ],
  'an npm alias': (fixture, getFiles) => [
    ['mine@npm:kit@1'],
    SOURCES['an npm package'](fixture, getFiles)[1],
  ],
  'a dependency': (fixture, getFiles) => {
    fixture.registry.publish(
      'preset',
      '1.0.0',
      {},
      { skillyard: { extensions: { kit: '^1.0.0' } } },
    );
    return [['preset'], SOURCES['an npm package'](fixture, getFiles)[1]];
  },
  'a git repository': (fixture, getFiles) => {
    const repository = createUpstream(fixture, 'kit', getFiles('one'));
    return [[repository.spec], () => repository.commit(getFiles('two'))];
  },
  'a directory': ({ project }, getFiles) => {
    project.write(prefixPaths('tools/kit', getFiles('one')));
    return [['./tools/kit'], () => project.write(prefixPaths('tools/kit', getFiles('two')))];
  },
  'a plugin inside its marketplace': (fixture, getFiles) => {
    const getPlugin = (marker) => prefixPaths('kit', buildPluginFiles('kit', getFiles(marker)));
    const marketplaceRepository = createUpstream(fixture, 'shop', {
      ...getMarketplace('./kit'),
      ...getPlugin('one'),
    });
    return [
      [marketplaceRepository.spec, '--plugin', 'kit'],
      () => marketplaceRepository.commit(getPlugin('two')),
    ];
  },
  'a plugin outside its marketplace': (fixture, getFiles) => {
    const repository = createUpstream(fixture, 'kit', buildPluginFiles('kit', getFiles('one')));
    const url = repository.spec.replace('git+', '');
    const marketplaceRepository = createUpstream(
      fixture,
      'shop',
      getMarketplace({ source: 'url', url }),
    );
    return [
      [marketplaceRepository.spec, '--plugin', 'kit'],
      () => repository.commit(getFiles('two')),
    ];
  },
};

function getMarketplace(source) {
  const marketplace = { name: 'shop', owner: { name: 'Shop' }, plugins: [{ name: 'kit', source }] };
  return { '.claude-plugin/marketplace.json': JSON.stringify(marketplace) };
}

const getAllowedConsentTypes = (project) =>
  Object.values(project.readJson('skillyard.json').extensions).flatMap(({ allow }) => allow ?? []);

const CASES = Object.keys(SOURCES)
  .flatMap((source) => Object.keys(CONTENTS).map((contents) => [contents, source]))
  // `add` prints the `--allow` command for plugin components only for the extensions in its
  // arguments.
  .filter(([contents, source]) => contents === 'skill' || source !== 'a dependency');

test.each(CASES)(
  '--allow preserves the pin for the hooks of a %s from %s',
  async (contents, source) => {
    const fixture = await createSandbox();
    const { project } = fixture;
    const [args, publishNext] = SOURCES[source](fixture, CONTENTS[contents]);
    const { stderr } = await project.ok('add', ...args);
    const lockfile = project.read('skillyard.lock');
    publishNext();
    await project.ok(...getAllowArguments(stderr));
    expect(project.read('skillyard.lock')).toBe(lockfile);
    expect(getAllowedConsentTypes(project)).toEqual(['hooks']);
  },
);

test('re-adding the marketplace of an external plugin with --allow preserves the pin', async () => {
  const fixture = await createSandbox();
  const { project } = fixture;
  const [args, publishNext] = SOURCES['a plugin outside its marketplace'](fixture, CONTENTS.plugin);
  await project.ok('add', ...args);
  const lockfile = project.read('skillyard.lock');
  publishNext();
  await project.ok('add', ...args, '--allow', 'hooks');
  expect(project.read('skillyard.lock')).toBe(lockfile);
  expect(getAllowedConsentTypes(project)).toEqual(['hooks']);
  await project.ok('add', ...args, '--yes');
  expect(project.read('skillyard.lock')).toContain('echo two');
});
