/**
 * The expressions by which a script finds its location. Without one, its paths are
 * project-relative.
 */
const SELF_LOCATION_PATTERN =
  /__file__|__dir(?:name|__)|import\.meta|\$\{?0\b|BASH_SOURCE|PSScriptRoot|PLUGIN_ROOT/i;
const ASSIGNMENT =
  /^[ \t]*(?:(?:export|const|let|var|local|readonly) )*\$?(\w+)(?:: \w+)? ?=(.*)/gm;

export function usesScriptLocation(text: string): boolean {
  return SELF_LOCATION_PATTERN.test(text);
}

/** Creates a matcher for offsets that follow the script's location, or a variable derived from it. */
export function createAnchorMatcher(text: string) {
  const anchors = new Set<string>();
  const hasAnchor = (code: string) =>
    usesScriptLocation(code) || (code.match(/\w+/g) ?? []).some((word) => anchors.has(word));
  for (const [, name = '', value = ''] of text.matchAll(ASSIGNMENT))
    if (hasAnchor(value)) anchors.add(name);
  return (offset: number) => {
    const precedingText = text.slice(Math.max(0, offset - 200), offset);
    return hasAnchor(precedingText.split(/(?<![(,/])\r?\n/).at(-1) ?? '');
  };
}

/** Returns the maximum number of parent directories that a script traverses in one expression. */
export function computeMaxParentDepth(text: string): number {
  const traversalPattern =
    /(__file__\)(?:\.\w+\(\))?)?(?:\.parents\[(\d)\]|(?:\.parent\b)+)|(?:(?:os\.path\.|path\.)?dirname\(){2,}|(?<![.\w])\.\.(?:["'/, ]{1,6}\.\.)*(?![.\w])/g;
  let maxDepth = 0;
  for (const [matchedText, file, parentsIndex] of text.matchAll(traversalPattern)) {
    const stepCount = parentsIndex
      ? Number(parentsIndex) + 1
      : matchedText.split(/\.parent|dirname|\.\./).length - 1;
    // The first step from a file only reaches the directory that contains it.
    maxDepth = Math.max(
      maxDepth,
      file || matchedText.includes('dirname') ? stepCount - 1 : stepCount,
    );
  }
  return maxDepth;
}
