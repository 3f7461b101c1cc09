/**
 * In descending order of risk: what runs without review or a prompt, then what the agent may choose
 * to run.
 */
export const CAPABILITY_KINDS = [
  'downloads',
  'hooks',
  'servers',
  'commands',
  'tools',
  'scripts',
] as const;

export type CapabilityKind = (typeof CAPABILITY_KINDS)[number];

/** The capabilities that an agent starts automatically, and that therefore need consent. */
export const DECLARATION_KINDS = ['hooks', 'servers'] as const;

export type DeclarationKind = (typeof DECLARATION_KINDS)[number];

/** What a skill or an extension can run or permit, beyond giving instructions. No list is empty. */
export type Capabilities = Partial<Record<CapabilityKind, string[]>>;

/** Returns the union of `sets`, with sorted lists and no empty one. Undefined if no list remains. */
export function normalizeCapabilities(
  ...sets: Array<Capabilities | undefined>
): Capabilities | undefined {
  let result: Capabilities | undefined;
  for (const kind of CAPABILITY_KINDS) {
    const values = sets.flatMap((capabilities) => capabilities?.[kind] ?? []);
    if (values.length > 0) result = { ...result, [kind]: [...new Set(values)].sort() };
  }
  return result;
}

/** Returns the capabilities that are in `after` but not in `before`. */
export function getAddedCapabilities(
  before: Capabilities | undefined,
  after: Capabilities | undefined,
): Capabilities | undefined {
  return normalizeCapabilities(
    ...CAPABILITY_KINDS.map((kind) => ({
      [kind]: [...new Set(after?.[kind]).difference(new Set(before?.[kind]))],
    })),
  );
}

const LABELS: Record<CapabilityKind, string> = {
  downloads: 'downloads that it runs',
  hooks: 'hooks',
  servers: 'MCP servers',
  commands: 'inline shell commands',
  tools: 'allowed-tools',
  scripts: 'scripts',
};

/** Returns one line per kind, such as `scripts: scripts/go.sh`. */
export function describeCapabilities(
  capabilities: Capabilities | undefined,
  formatList = (items: string[]) => items.join(', '),
): string[] {
  return CAPABILITY_KINDS.flatMap((kind) =>
    capabilities?.[kind] ? `${LABELS[kind]}: ${formatList(capabilities[kind])}` : [],
  );
}
