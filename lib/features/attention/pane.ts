// Types a prompt into an agent's tmux pane. Keys that land on a dialog can pass for consent, so it looks first.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { Env } from "../../base/paths.ts";
import { poll } from "../../base/poll.ts";
import { isInForeground } from "../../base/processes.ts";
import { runTmux, serverAt } from "../../base/tmux.ts";
import type { Place } from "../../model/attention.ts";

/** A host draws its input a moment after its stop's hook has answered. */
const DRAWING_MS = 1500;
/** The hosts take an Enter that follows a paste at once for part of it. */
const PASTE_WINDOW_MS = 400;
const FORMAT = "#{pane_tty} #{pane_in_mode} #{pane_synchronized} #{pane_input_off}";

export interface Typing {
  place: Place;
  emptyInput: RegExp;
  /** Whether the hooks still show the agent idle. */
  isIdle(): boolean;
  /** Called just before the text goes in. */
  onPaste(): void;
  /** A private folder. */
  dir: string;
  env: Env;
}

/** Returns why it did not send the text, if it did not. */
export async function typeIntoPane(
  text: string,
  { place, emptyInput, isIdle, onPaste, dir, env }: Typing,
): Promise<string | undefined> {
  const { tmux: at, process: agent } = place;
  if (!at || !agent) return "It is in no tmux pane, so there is nowhere to type.";
  const tmux = (...args: string[]): string | undefined => runTmux([...serverAt(at.socket), ...args], env);
  const obstacle = (): string | undefined => {
    const [tty, inMode, synchronized, off] = tmux("display-message", "-p", "-t", at.pane, FORMAT)?.trim().split(" ") ??
      [];
    if (!tty?.startsWith("/")) return "Its tmux pane cannot be reached.";
    if (!isInForeground(agent, tty)) return "It is not the foreground process of its pane.";
    if (inMode !== "0" || off === "1") return "Its pane is in copy mode, or takes no input.";
    if (synchronized === "1") return "Its pane is synchronized with others.";
    return isIdle() ? undefined : "It has started to work again.";
  };
  const isEmpty = (): boolean =>
    emptyInput.test(withoutFaintText(tmux("capture-pane", "-p", "-e", "-t", at.pane) ?? ""));

  const before = obstacle() ??
    (await poll(isEmpty, DRAWING_MS, 100) ? obstacle() : "Its screen shows a dialog, or a draft of yours.");
  if (before) return before;
  onPaste();
  const [buffer, file] = [`handback-${process.pid}`, join(dir, `typing-${process.pid}`)];
  // The space closes a list of completions, and keeps a final backslash from taking the Enter.
  writeFileSync(file, `${typeable(text)} `, { mode: 0o600 });
  try {
    // With -p the host is told that this is a paste, so that no character in it is a key.
    tmux("load-buffer", "-b", buffer, file, ";", "paste-buffer", "-d", "-p", "-r", "-b", buffer, "-t", at.pane);
  } finally {
    rmSync(file, { force: true });
  }
  if (!await poll(() => !isEmpty(), DRAWING_MS)) return "The text did not show in its input.";
  await sleep(PASTE_WINDOW_MS);
  const after = obstacle();
  if (after) return `${after} The text is in its input, and was not sent.`;
  return tmux("send-keys", "-t", at.pane, "Enter") === undefined ? "Its tmux pane cannot be reached." : undefined;
}

/** A control character could end the paste, so it is spelled out. */
function typeable(text: string): string {
  return text.replace(/\r\n?/g, "\n")
    .replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, (one) => `\\x${one.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** A placeholder or a suggestion is faint, but for its first letter, on which a host may draw its cursor. */
function withoutFaintText(screen: string): string {
  let faint = false;
  const parts = screen.replace(/\x1b\[7m.((?:\x1b\[[\d;]*m)*?\x1b\[(?:0;)?2m)/gu, " $1").split(/\x1b\[([\d;:]*)m/);
  return stripVTControlCharacters(
    parts.map((part, at) => {
      if (at % 2 === 0) return faint ? part.replace(/[^\n─]/gu, " ") : part;
      for (const code of part.replace(/[345]8;(?:5;\d+|2;\d+;\d+;\d+)/g, "39").split(";")) {
        faint = code === "2" || (faint && !["", "0", "22"].includes(code));
      }
      return "";
    }).join(""),
  ).trimEnd();
}
