import { writeAll } from "../../base/stdio.ts";
import type { Size } from "./frame.ts";
import { type Key, onKeys } from "./keys.ts";

// The second screen, no cursor, marked pastes, and no wrapping, in case the terminal finds a character wider than we do.
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?2004h\x1b[?7l";
const LEAVE = "\x1b[0m\x1b[?7h\x1b[?2004l\x1b[?25h\x1b[?1049l";
const SUSPEND_MS = 100;

export interface Screen {
  size(): Size;
  /** Writes the lines that differ from those on the screen. */
  draw(lines: string[]): void;
  /** Makes the next `draw` write every line. */
  forget(): void;
  /** What Ctrl-Z does outside raw mode. */
  suspend(): void;
  close(): void;
}

export interface Listener {
  keys(keys: Key[]): void;
  /** The screen must be drawn anew. */
  damaged(): void;
  ended(): void;
}

/** Takes over the terminal until `close`, or until the process ends in any way that can be noticed. */
export function openScreen(listener: Listener): Screen {
  const [stdin, stdout] = [process.stdin, process.stdout];
  const hasJobs = process.platform !== "win32";
  let drawn: string[] = [];
  let active = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function enter(): void {
    stdin.setRawMode(true);
    writeAll(1, ENTER);
    active = true;
  }

  function leave(): void {
    if (!active) return;
    active = false;
    try {
      writeAll(1, LEAVE);
      stdin.setRawMode(false);
    } catch {
      // After a hang-up there is no terminal to restore.
    }
  }

  function damaged(): void {
    drawn = [];
    listener.damaged();
  }

  const signals = ["SIGINT", "SIGTERM", "SIGHUP", ...hasJobs ? ["SIGQUIT"] : []];
  // Each call names `process`: as a value, it would make the compiler keep every API of the runtime.
  for (const signal of signals) process.on(signal, listener.ended);
  process.on("exit", leave);
  stdout.on("resize", damaged);
  stdin.on("error", listener.ended).on("end", listener.ended);
  const stopKeys = onKeys(stdin, (key) => active && listener.keys([key]));
  enter();

  return {
    size: () => ({ columns: stdout.columns || 80, rows: stdout.rows || 24 }),
    draw(lines) {
      if (!active) return;
      writeAll(1, lines.map((line, row) => line === drawn[row] ? "" : `\x1b[${row + 1};1H\x1b[2K${line}`).join(""));
      drawn = lines;
    },
    forget: () => void (drawn = []),
    suspend() {
      if (!hasJobs) return;
      leave();
      // The whole job, as the terminal would: a launcher above us must stop too. Without job control nothing stops.
      process.kill(0, "SIGTSTP");
      clearTimeout(timer);
      timer = setTimeout(() => {
        enter();
        // A stopped job is not told of a resize.
        process.kill(process.pid, "SIGWINCH");
        damaged();
      }, SUSPEND_MS);
    },
    close() {
      clearTimeout(timer);
      leave();
      for (const signal of signals) process.off(signal, listener.ended);
      process.off("exit", leave);
      stdout.off("resize", damaged);
      stopKeys();
      stdin.off("end", listener.ended).pause();
    },
  };
}
