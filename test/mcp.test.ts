import { Client } from '@modelcontextprotocol/client';
import { SkillsClient } from '@modelcontextprotocol/client/ext/skills';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cliPath, createSandbox, runProgram } from './support/sandbox.ts';
import { buildSkillsInDirectory, buildSkillText } from './support/skills.ts';

async function connectClient({ root, env }, mode) {
  const client = new Client({ name: 'test', version: '1.0.0' }, { versionNegotiation: { mode } });
  const server = { command: process.execPath, args: [cliPath, 'mcp'], cwd: root, env };
  await client.connect(new StdioClientTransport({ ...server, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  const callTool = (name, input) => client.callTool({ name, arguments: input });
  return { client, callTool, skills: new SkillsClient(client) };
}

describe.each([
  ['2025', 'legacy'],
  ['2026', { pin: '2026-07-28' }],
])('a client of protocol %s', (_, mode) => {
  test('searches, loads and reads', async () => {
    const { project, home } = await createSandbox();
    home.write({ secret: 'secret' });
    project.write({
      ...buildSkillsInDirectory('.skills', 'off', 'other'),
      '.skills/db/SKILL.md': buildSkillText('db', '# Data Base', {
        description: 'Write a migration.',
      }),
      '.skills/db/references/r.md': 'Rules.',
      '.skills/db/out': { link: home.path('secret') },
    });
    await project.ok('disable', 'off');
    const { client, callTool } = await connectClient(project, mode);
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual([
      'search_skills',
      'load_skill',
      'read_skill_file',
    ]);
    expect(tools[1].description).toContain('- db (Data Base): Write a migration.');
    const searchSkillNames = async (query) =>
      (await callTool('search_skills', { query })).structuredContent.skills.map(({ name }) => name);
    expect([await searchSkillNames('migrations'), await searchSkillNames('')]).toEqual([
      ['db'],
      ['db', 'other'],
    ]);
    const { content } = await callTool('load_skill', { skill_name: 'DATA base' });
    expect(content.map(({ text }) => text).join()).toMatch(/# Data Base.*references\/r\.md/s);
    const readSkillFile = (path) => callTool('read_skill_file', { skill_name: 'db', path });
    expect((await readSkillFile('references/r.md')).content[0].text).toBe('Rules.');
    expect((await readSkillFile('out')).isError).toBe(true);
    expect(await callTool('load_skill', { skill_name: 'off' })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('db (Data Base), other (other)') }],
    });
    for (const path of ['db/out', 'db/..%2Foff%2FSKILL.md', 'off/SKILL.md', 'db/%E0%A4%A']) {
      await expect(client.readResource({ uri: `skill://${path}` })).rejects.toThrow(/not found/i);
    }
  });

  test('verifies every file through the skills extension', async () => {
    const { project } = await createSandbox();
    const originalText = buildSkillText('My Skill', 'Body', {
      description: 'Use when: asked',
      title: 'Mine',
    });
    project.write({
      ...buildSkillsInDirectory(
        '.skills',
        ...Array.from({ length: 100 }, (_, index) => `z${index}`),
      ),
      '.skills/mine/skill.md': `\ufeff${originalText}`.replaceAll('\n', '\r\n'),
      '.skills/mine/assets/a b#(ü)+.bin': Buffer.from([0, 255]),
      '.skills/mine/references/bom.md': '\ufeffText\r\n',
      '.skills/tags/SKILL.md': buildSkillText('tags', '', {
        'disable-model-invocation': true,
        'allowed-tools': 'Read, Grep',
        metadata: '\n  version: 1.10\n  tags: [a, b]',
      }),
      '.skills/long/SKILL.md': buildSkillText('long', '', { description: 'word '.repeat(300) }),
    });
    const { client, skills } = await connectClient(project, mode);
    // The client follows the cursor to the second page.
    const { skills: skillRecords } = await skills.list();
    expect(skillRecords.slice(0, 3).map(({ frontmatter }) => frontmatter)).toMatchObject([
      { name: 'long', description: expect.stringMatching(/^.{1023}…$/) },
      { name: 'my-skill', description: 'Use when: asked', title: 'Mine' },
      { 'disable-model-invocation': true, metadata: { version: '1.10', tags: 'a, b' } },
    ]);
    expect(skillRecords).toHaveLength(103);
    expect(skillRecords[1].resources).toHaveLength(3);
    for (const skill of skillRecords.slice(0, 3)) {
      expect((await skills.get(skill.uri)).skill).toEqual(skill);
      for (const { uri } of skill.resources) {
        expect((await skills.read(skill, uri)).verified).toBe(true);
      }
    }
    await expect(skills.get('skill://none/SKILL.md')).rejects.toHaveProperty('code', -32602);
    expect((await client.listResources()).resources).toHaveLength(103);
  });

  test('is notified of changes', async () => {
    const { project } = await createSandbox();
    project.write(buildSkillsInDirectory('.skills', 'a'));
    const { client } = await connectClient(project, mode);
    const uri = 'skill://a/SKILL.md';
    const notifications = [];
    for (const kind of ['tools/list_changed', 'resources/list_changed', 'resources/updated']) {
      client.setNotificationHandler(`notifications/${kind}`, ({ params }) => {
        notifications.push(params?.uri ?? kind);
      });
    }
    const filter = { toolsListChanged: true, resourcesListChanged: true };
    if (mode === 'legacy') await client.subscribeResource({ uri });
    else await client.listen({ ...filter, resourceSubscriptions: [uri] });
    project.write({
      ...buildSkillsInDirectory('.skills', 'b'),
      '.skills/a/SKILL.md': buildSkillText('a', 'New'),
    });
    await vi.waitFor(
      () => {
        const expected = ['tools/list_changed', 'resources/list_changed', uri];
        expect(new Set(notifications)).toEqual(new Set(expected));
      },
      { timeout: 20_000 },
    );
    expect((await client.readResource({ uri })).contents[0].text).toContain('New');
  });
});

test('responds to the requests received before stdin closed, then exits', async () => {
  const { project } = await createSandbox();
  project.write(buildSkillsInDirectory('.skills', 'a'));
  const clientInfo = { name: 'pipe', version: '1' };
  const requests = [
    ['initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo }],
    ['skills/list', {}],
  ].map(([method, params], id) => JSON.stringify({ jsonrpc: '2.0', id, method, params }));
  const spawnOptions = { cwd: project.root, env: project.env, stdio: 'pipe' };
  const serverProcess = runProgram(process.execPath, [cliPath, 'mcp'], spawnOptions);
  serverProcess.child.stdin.end(`not json\n${requests.join('\n')}\n`);
  const { code, stdout } = await serverProcess;
  expect(code).toBe(0);
  const responses = stdout.trim().split('\n');
  expect(JSON.parse(responses.at(-1)).result.skills[0].uri).toBe('skill://a/SKILL.md');
});
