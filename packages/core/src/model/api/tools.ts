import type { LoadedSkill, Skill } from './skills.ts';

/**
 * Whether a tool call is allowed. `input` is the call's command, URL or path, or its arguments with
 * that value under `command`, `url`, `file_path` or `path`.
 */
export type ToolMatcher = (tool: string, input?: unknown) => boolean;

/** A tool's response to an invalid call, which lets the model correct it. */
export interface ToolFailure<Reason> {
  ok: false;
  reason: Reason;
  /** The tool's result. */
  content: string;
}

/** Called before a skill is added to the conversation. Any result but `true` declines it. */
export type ApproveSkill = (skill: LoadedSkill) => boolean | Promise<boolean>;

/**
 * `content` is the tool's result, including the instructions. A host that needs them in a user
 * message, as ProxyAI does, returns `result` as the tool's result and then appends `message`.
 */
export type LoadSkillResult =
  | {
      ok: true;
      content: string;
      result: string;
      message: { role: 'user'; content: string };
      skill: LoadedSkill;
    }
  | (ToolFailure<'bad-input' | 'not-found' | 'declined'> & { result: string });

/** Called before a file is added to the conversation. Any result but `true` declines it. */
export type ApproveFile = (skill: Skill, path: string) => boolean | Promise<boolean>;

/** `content` is the tool's result: the file's text, or a note that the file is binary. */
export type ReadSkillFileResult =
  | { ok: true; content: string; skill: Skill; bytes: Buffer; isText: boolean }
  | ToolFailure<'bad-input' | 'not-found' | 'refused' | 'declined'>;

/** `content` is the tool's result: `skills` and `total` as JSON. */
export type SearchSkillsResult =
  | {
      ok: true;
      content: string;
      skills: Array<Pick<Skill, 'name' | 'title' | 'description'>>;
      /** The number of matches, including those beyond the limit. */
      total: number;
    }
  | ToolFailure<'bad-input'>;

/** A tool to offer a model. `inputSchema` is JSON Schema. */
export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: {
    type: 'object';
    properties: Partial<
      Record<
        'skill_name' | 'path' | 'query' | 'limit',
        { type: string; description: string; minimum?: number }
      >
    >;
    required?: string[];
    additionalProperties: boolean;
  };
}
