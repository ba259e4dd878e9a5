// A program in a tmux pane. All panes of a sandbox share one server, whose socket is in the sandbox.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../../lib/base/errors.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { optionalTool } from "../../support/tools.ts";
import type { Launch } from "./host.ts";
import { waitUntil } from "./wait_until.ts";

const tmuxBinary = optionalTool("tmux");
export const hasTmux = tmuxBinary !== undefined;

/** The hosts take an Enter that follows other keys at once for part of a paste. */
const PASTE_WINDOW_MS = 300;

export interface Terminal extends AsyncDisposable {
  pane: string;
  /** The program's own process. */
  pid: number;
  /** The pane's text, with what has scrolled off. */
  screen(): string;
  /** Presses keys by their tmux names, such as "Enter", "Escape" and "C-c". */
  keys(...names: string[]): void;
  /** Types a line and presses Enter. */
  type(line: string): Promise<void>;
  waitFor(text: string | RegExp): Promise<void>;
  /** Waits for a dialog and presses Enter until it is gone: a dialog that has just opened may ignore keys. */
  confirm(dialog: RegExp): Promise<void>;
}

/** Runs a command of the sandbox's tmux server. */
export function tmux(sandbox: Sandbox, ...args: string[]): string {
  return execFileSync(tmuxBinary!, ["-u", "-f", "/dev/null", "-S", join(sandbox.dir, "tmux"), ...args], {
    env: sandbox.env,
    encoding: "utf8",
    stdio: "pipe",
  });
}

/** Starts a program in a tmux session of its own. Disposal ends it, and the server goes with its last pane. */
export function openTerminal(sandbox: Sandbox, { argv, env, cwd }: Launch): Terminal {
  const program = ["/usr/bin/env", ...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...argv];
  const session = ["new-session", "-d", "-x", "140", "-y", "50", "-c", cwd, "-P", "-F", "#{pane_id} #{pane_pid}"];
  // A pane that outlives its program still shows why the program ended.
  const started = tmux(sandbox, "set-option", "-g", "remain-on-exit", "on", ";", ...session, ...program);
  const [pane, pid] = started.trim().split(" ") as [string, string];

  const screen = () => tmux(sandbox, "capture-pane", "-p", "-J", "-S", "-", "-t", pane);
  const keys = (...names: string[]) => void tmux(sandbox, "send-keys", "-t", pane, ...names);
  const isDead = () => tmux(sandbox, "display-message", "-p", "-t", pane, "#{pane_dead}").trim() === "1";
  const waitFor = (text: string | RegExp) =>
    waitUntil(
      () => typeof text === "string" ? screen().includes(text) : text.test(screen()),
      () => `${text} on this screen:\n${screen()}`,
    );

  return {
    pane,
    pid: Number(pid),
    screen,
    keys,
    waitFor,
    async type(line) {
      // A host that is still starting may drop keys.
      await waitUntil(async () => {
        keys("C-u");
        keys("-l", "--", line);
        for (let tries = 0; tries < 40 && !screen().includes(line.slice(0, 40)); tries++) await sleep(50);
        return screen().includes(line.slice(0, 40));
      }, () => `${line} on this screen:\n${screen()}`);
      await sleep(PASTE_WINDOW_MS);
      keys("Enter");
    },
    async confirm(dialog) {
      await waitFor(dialog);
      await waitUntil(async () => {
        keys("Enter");
        await sleep(PASTE_WINDOW_MS);
        return !dialog.test(screen());
      }, () => `${dialog} to leave this screen:\n${screen()}`);
    },
    async [Symbol.asyncDispose]() {
      sandbox.expectOrphanedHook();
      // The whole group and no grace: a hook that ran at exit would write into a sandbox that is being removed.
      try {
        if (!isDead()) process.kill(-Number(pid), "SIGKILL");
      } catch (error) {
        // It has just ended by itself.
        if (codeOf(error) !== "ESRCH") throw error;
      }
      await waitUntil(isDead, () => `process ${pid} to end`);
      tmux(sandbox, "kill-pane", "-t", pane);
    },
  };
}
