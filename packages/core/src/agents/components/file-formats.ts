import type { TextComponent } from '../../model/plugin.ts';

/** How the files of a named format are stored. */
export interface FileFormat {
  /** The file name's suffix after the component name. */
  suffix: string;
  /** The agent skips a symlinked file, or lists it but cannot start it. */
  requiresCopy?: boolean;
}

/**
 * The named formats of each kind that has one file per component. The compiler requires a renderer
 * for each in `write-component.ts`, which is separate so that a listing does not load it.
 */
export const FILE_FORMATS = {
  subagent: {
    claude: { suffix: '.md' },
    codex: { suffix: '.toml', requiresCopy: true },
    gemini: { suffix: '.md', requiresCopy: true },
    copilot: { suffix: '.agent.md' },
    opencode: { suffix: '.md' },
    cline: { suffix: '.yml', requiresCopy: true },
  },
  command: {
    claude: { suffix: '.md' },
    gemini: { suffix: '.toml' },
    opencode: { suffix: '.md' },
    pi: { suffix: '.md' },
    cline: { suffix: '.md' },
  },
} satisfies Record<TextComponent['kind'], Record<string, FileFormat>>;

export type FileFormatNames = {
  [Kind in keyof typeof FILE_FORMATS]: keyof (typeof FILE_FORMATS)[Kind];
};
