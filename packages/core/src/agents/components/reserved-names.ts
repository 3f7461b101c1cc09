import { parseWordSet } from '../../base/collections.ts';
import type { ItemKind } from '../../model/kind.ts';

/**
 * The built-in names of all these agents. A file with such a name would override the built-in, or
 * be shadowed by it.
 */
export const RESERVED_NAMES: Partial<Record<ItemKind, ReadonlySet<string>>> = {
  subagent: parseWordSet(`
    browser_agent build claude claude-code-guide cli_help code-review codebase_investigator
    compaction default explore explorer fork general general-purpose generalist plan research
    rubber-duck security-review statusline-setup summary task title worker`),
  command: parseWordSet(`
    about account add-dir advisor agent agents allow-all app ask auth auto-mode-setup autocompact
    autopilot background bashes batch branch btw bug cd changelog chat checkup chrome chronicle
    claude-api clear clone code-review collect-debug-logs color commands compact compress computer
    config connect context continue copy cost cwd dataviz debug deep-research delegate desktop
    diagnose diff dir directory docs doctor editor effort env exit experimental export extensions
    fast feedback fewer-permission-prompts fleet focus footer fork goal heapdump help history
    hooks hotkeys ide import init insights install-github-app install-slack-app instructions
    keep-alive keybindings limits list-agents list-dirs login logout loop lsp mcp mcps memory mo
    mobile model models move name new org orgs output-style peers permissions plan plugin
    plugin-authoring plugins policies pr privacy privacy-settings proactive q quit recap redo
    refine release-notes reload reload-plugins reload-skills remote remote-control rename research
    reset reset-allowed-tools restart restore resume review rewind rubber-duck run
    run-skill-generator sandbox schedule scoped-models search security-review session sessions
    settings setup-github share shells simplify skills stats status statusline subagents summarize
    switch-org tasks team team-onboarding teleport terminal-setup theme themes thinking timeline
    timestamps tools tree trust undo unshare update update-config upgrade usage user variants
    verify version vim voice warp workflow-authoring workflows workspaces worktree`),
};

/** Returns the name for a component whose unprefixed name is unavailable. */
export function getPrefixedName(plugin: string, name: string): string {
  return `${plugin.replaceAll('.', '-')}-${name}`;
}
