import type { Listing } from "./command.ts";

/** Every command, in the order of `--help`. Only the one that is asked for gets loaded. */
export const commands: Record<string, Listing> = {
  audit: {
    summary: "What your agents did last month, from their transcripts",
    load: () => import("./commands/audit.ts"),
  },
  install: { summary: "Add the hooks to your agents' settings", load: () => import("./commands/install.ts") },
  uninstall: { summary: "Take the hooks out again", load: () => import("./commands/uninstall.ts") },
  doctor: { summary: "Prove that the hooks run and are trusted", load: () => import("./commands/doctor.ts") },
  demo: { summary: "Watch scripted agents go through handback", load: () => import("./commands/demo.ts") },
  board: { summary: "Every agent, the neediest first", load: () => import("./commands/board.ts") },
  inbox: { summary: "What you owe, across agents", load: () => import("./commands/inbox.ts") },
  approve: { summary: "Approve an agent's open request", load: () => import("./commands/approve.ts") },
  deny: { summary: "Refuse an agent's open request", load: () => import("./commands/deny.ts") },
  reply: { summary: "Answer an agent's question, or send its next prompt", load: () => import("./commands/reply.ts") },
  stop: { summary: "Make a working agent stop before its next call", load: () => import("./commands/stop.ts") },
  jump: { summary: "Go to an agent's tmux pane", load: () => import("./commands/jump.ts") },
  status: { summary: "The footer, for an agent to append", load: () => import("./commands/status.ts") },
  show: { summary: "A session's last turn, with every answer given", load: () => import("./commands/show.ts") },
  history: { summary: "A line for each turn, newest first", load: () => import("./commands/history.ts") },
  diff: { summary: "What an agent changed in a turn", load: () => import("./commands/diff.ts") },
  undo: { summary: "Take back one agent's turn", load: () => import("./commands/undo.ts") },
  redo: { summary: "Take the last undo back", load: () => import("./commands/redo.ts") },
  check: { summary: "Exit 1 unless this checkout is tested and sound", load: () => import("./commands/check.ts") },
  wait: { summary: "Wait for the end of an agent's turn, and judge it", load: () => import("./commands/wait.ts") },
  evidence: { summary: "Markdown for a pull request", load: () => import("./commands/evidence.ts") },
  allow: { summary: "Let one action that the guard stopped through", load: () => import("./commands/allow.ts") },
  lock: { summary: "Keep agents from changing some paths", load: () => import("./commands/lock.ts") },
  lint: { summary: "Check a report", load: () => import("./commands/lint.ts") },
  explain: { summary: "Judge a shell command without running it", load: () => import("./commands/explain.ts") },
  log: { summary: "The signed record of test runs, verdicts and stops", load: () => import("./commands/log.ts") },
  config: {
    summary: "The effective config, and where each value came from",
    load: () => import("./commands/config.ts"),
  },
  completions: {
    summary: "Tab completion for your shell",
    load: async () => ({ command: (await import("./commands/completions.ts")).completions(commands) }),
  },
  remote: { summary: "Answer another machine's handback (ssh calls this)", load: () => import("./commands/remote.ts") },
  hook: { summary: "Handle one host event (the hosts call this)", load: () => import("./commands/hook.ts") },
};
