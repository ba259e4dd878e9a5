// Records all that handback says to a host, by standing between the two.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quoteWord } from "../../lib/shell/quote.ts";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { launcher, type Sandbox } from "../support/sandbox.ts";

export interface Said {
  kind: "instructions" | "prompt note" | "hint" | "block" | "deny" | "ask" | "warning";
  text: string;
}

export interface Tap {
  /** What the hooks have said since the last call. */
  drain(): Promise<Said[]>;
  /** What `handback status` last printed. */
  footer(): string;
}

/** Installs the hooks, and then puts a recording script in the place of the link that they name. */
export function installTapped(sandbox: Sandbox, host: string): Tap {
  const [link, replies, footer, running] = ["bin/handback", "replies.jsonl", "footer.txt", "running"].map((name) =>
    join(sandbox.dir, name)
  );
  mkdirSync(running);
  symlinkSync(launcher[0], link);
  const { status, stdout, stderr } = sandbox.run(["install", "--host", host]);
  if (status !== 0) throw new Error(stdout + stderr);
  rmSync(link);
  const script = `#!/bin/sh
: > ${quoteWord(running)}/$$
said=$(${quoteWord(launcher[0])} "$@") || exit
case $1 in
  hook) printf '%s\\n' "$said" >> ${quoteWord(replies)} ;;
  status) printf '%s\\n' "$said" > ${quoteWord(footer)} ;;
esac
rm ${quoteWord(running)}/$$
printf '%s\\n' "$said"
`;
  writeFileSync(link, script, { mode: 0o755 });
  return {
    async drain() {
      // The store shows a stop before its hook has replied.
      await waitUntil(() => !readdirSync(running).map(Number).some(isRunning), () => "the hooks to end");
      if (!existsSync(replies)) throw new Error(`No hook of ${host} ran.`);
      const lines = readFileSync(replies, "utf8").split("\n").filter(Boolean);
      rmSync(replies);
      return lines.flatMap((line) => saidIn(JSON.parse(line)));
    },
    footer: () => readFileSync(footer, "utf8").trim(),
  };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function saidIn({ decision, reason, systemMessage, hookSpecificOutput: specific = {} }): Said[] {
  const contextKinds = { SessionStart: "instructions", UserPromptSubmit: "prompt note", BeforeAgent: "prompt note" };
  // A host that drops context at a session's start gets the instructions with the first prompt.
  const instructs = specific.additionalContext?.includes("Use these headers");
  const context = specific.additionalContext;
  return [
    { kind: decision, text: reason },
    { kind: specific.permissionDecision, text: specific.permissionDecisionReason },
    { kind: instructs ? "instructions" : contextKinds[specific.hookEventName] ?? "hint", text: context },
    { kind: "warning", text: systemMessage },
  ].filter(({ text }) => text);
}
