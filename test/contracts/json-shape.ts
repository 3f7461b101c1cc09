/** The objects in the results of the CLI and the library whose keys are data, such as agent ids. */
export const RESULT_RECORD_PATH =
  /\.(?:agents|approvals|extensions|frontmatter|leftOut|rename)$|\.frontmatter\.\*$/;

function getTypeName(value) {
  if (value === null) return 'null';
  if (Buffer.isBuffer(value)) return 'Buffer';
  return Array.isArray(value) ? 'array' : typeof value;
}

/**
 * Returns the key paths of JSON values with their types, one sorted line for each path:
 * `skills[].name: string`. A key that some object at that path lacks ends in `?`. The keys of an
 * object whose path matches `recordPath` are data, and are written as `*`.
 */
export function describeShape(values, recordPath = /(?!)/) {
  const nodes = new Map();
  function visit(value, path, parent) {
    const node = nodes.get(path) ?? { parent, types: new Set(), count: 0, objectCount: 0 };
    nodes.set(path, node);
    const type = getTypeName(value);
    node.types.add(type);
    node.count++;
    if (type === 'array') for (const element of value) visit(element, `${path}[]`);
    if (type !== 'object') return;
    node.objectCount++;
    for (const [key, child] of Object.entries(value)) {
      if (child === undefined) continue;
      if (recordPath.test(path)) visit(child, `${path}.*`);
      else visit(child, `${path}.${key}`, node);
    }
  }
  for (const value of values) visit(value, '');
  return [...nodes.keys()].sort().map((path) => {
    const { parent, types, count } = nodes.get(path);
    const optionalMarker = parent && count < parent.objectCount ? '?' : '';
    const label = path.replace(/^\./, '') || '(root)';
    return `${label}${optionalMarker}: ${[...types].sort().join(' | ')}`;
  });
}

/** Formats lists of lines as the text of a snapshot, in sections that are sorted by title. */
export function formatSections(sections) {
  return Object.keys(sections)
    .sort()
    .map((title) => `${[`## ${title}`, ...sections[title]].join('\n')}\n`)
    .join('\n');
}

/** Formats the shape of each list of values as a section. */
export function formatShapes(valuesByTitle, recordPath?) {
  const entries = Object.entries(valuesByTitle);
  const sections = entries.map(([title, values]) => [title, describeShape(values, recordPath)]);
  return formatSections(Object.fromEntries(sections));
}
