// Shared by the model APIs. Each protocol is an object: `path` matches the URLs that request the
// model's next turn, `getToolNames(request)` lists the available tools, `getNewItems(request)`
// returns what the agent added since the model's last turn, and `buildEvents(turn, id)` returns the
// events that stream a turn, which is `{ text }` or `{ tool, input }`.

/** Joins every string in a JSON value with newlines. */
export function joinStringValues(value) {
  if (typeof value === 'string') return value;
  return Object.values(value ?? {})
    .map(joinStringValues)
    .filter(Boolean)
    .join('\n');
}

/** Returns the items after the last one that matches `predicate`. */
export const sliceAfterLast = (items, predicate) => items.slice(items.findLastIndex(predicate) + 1);

/** The event name is `data.type`, if that is set. */
export const formatServerSentEvent = (data) =>
  `${data.type ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
