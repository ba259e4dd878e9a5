// Reads /proc, so it finds nothing on other systems.
import { readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import type { Env } from "./paths.ts";
import { type HostProcess, processWithId, terminalOf } from "./processes.ts";

const MS_PER_TICK = 10;
/** Linux moves a terminal's access time in steps of this. */
const ACCESS_STEP_MS = 8000;

export interface TerminalProgram {
  process: HostProcess;
  cwd: string;
  env: Env;
  startedAt: number;
  /** When it last read a key, to within 8 seconds. */
  typedAt: number;
}

/** The user's processes of that name that read from a terminal. */
export function terminalPrograms(name: RegExp): TerminalProgram[] {
  if (process.platform !== "linux") return [];
  const bootedAt = Date.now() - parseFloat(readFileSync("/proc/uptime", "latin1")) * 1000;
  return readdirSync("/proc").filter((entry) => /^\d+$/.test(entry)).flatMap((pid): TerminalProgram[] => {
    try {
      if (!name.test(readFileSync(`/proc/${pid}/comm`, "utf8"))) return [];
      const terminal = terminalOf(Number(pid));
      if (!terminal) return [];
      const found = processWithId(Number(pid));
      const variables = readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").map((pair) => pair.split(/=(.*)/s, 2));
      return [{
        process: found,
        cwd: readlinkSync(`/proc/${pid}/cwd`),
        env: Object.fromEntries(variables),
        startedAt: bootedAt + Number(found.started) * MS_PER_TICK,
        typedAt: Math.floor(statSync(terminal).atimeMs / ACCESS_STEP_MS) * ACCESS_STEP_MS,
      }];
    } catch {
      return []; // It has just ended, or is another user's.
    }
  });
}

/** Which of the terminals that share a host's server has just sent a prompt. A tie gives none. */
export function lastTypedIn(
  terminals: TerminalProgram[],
  known: HostProcess | undefined,
  cwd: string,
  lastClue: (terminal: TerminalProgram) => number = () => 0,
): TerminalProgram | undefined {
  const clues: ((terminal: TerminalProgram) => number | boolean)[] = [
    ({ process }) => process.pid === known?.pid && process.started === known.started,
    ({ typedAt }) => typedAt,
    (terminal) => terminal.cwd === cwd,
    lastClue,
  ];
  const compare = (a: TerminalProgram, b: TerminalProgram): number =>
    clues.map((clue) => Number(clue(b)) - Number(clue(a))).find(Boolean) ?? 0;
  const [best, next] = terminals.toSorted(compare);
  // A reply must never be typed into another session's pane.
  return next && compare(best!, next) === 0 ? undefined : best;
}
