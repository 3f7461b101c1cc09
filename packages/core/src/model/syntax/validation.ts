import type { $ZodIssue } from 'zod/v4/core';

export interface Issue {
  path: PropertyKey[];
  message: string;
}

/** Converts zod's issues to messages that name the key and its problem. */
export function describeIssues(
  issues: readonly $ZodIssue[],
  parentPath: PropertyKey[] = [],
): Issue[] {
  return issues.flatMap((issue): Issue[] => {
    const path = [...parentPath, ...issue.path];
    const createIssue = (issuePath: PropertyKey[], problem: string) => ({
      path: issuePath,
      message: `${issuePath.length > 0 ? `"${issuePath.join('.')}"` : 'The file'} ${problem}.`,
    });
    switch (issue.code) {
      case 'invalid_type':
        return [
          createIssue(path, `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`),
        ];
      case 'unrecognized_keys':
        return issue.keys.map((key) => createIssue([...path, key], 'is not a known key'));
      case 'invalid_key':
        return [createIssue(path, 'is not a valid name')];
      case 'invalid_value':
        return [createIssue(path, `must be one of: ${issue.values.join(', ')}`)];
      case 'invalid_union': {
        // Report the alternative whose type matches the value, because the author intended that
        // one.
        const matchingType = issue.errors.find(
          ([firstIssue]) => firstIssue?.code !== 'invalid_type' || firstIssue.path.length > 0,
        );
        return describeIssues(matchingType ?? issue.errors[0] ?? [], path);
      }
      default:
        return [
          createIssue(
            path,
            issue.code === 'custom' ? issue.message : 'has a value that is not valid',
          ),
        ];
    }
  });
}

const TYPE_NAMES: Record<string, string> = {
  object: 'an object',
  record: 'an object',
  array: 'a list',
  boolean: 'true or false',
};
