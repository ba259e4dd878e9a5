// How the user's answer gets to the hook that waits for it: a file for each hook that waits, and one for each answer.
import { existsSync, mkdirSync, readFileSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../base/atomic_write.ts";
import { entriesIn } from "../base/disk.ts";
import { poll } from "../base/poll.ts";
import { isAlive, processWithId } from "../base/processes.ts";
import type { UserAnswer } from "../model/user_answer.ts";

const ANSWERS = ".answer";
const KEYBOARD_WAIT_MS = 2000;

export interface Mailbox {
  /** For the hook, which started at `at`. Returns the function that closes it. */
  open(at: number): () => void;
  /** Of two hooks for the same call, the earlier one's request has been answered in the terminal. */
  isOwn(): boolean;
  hasAnswer(): boolean;
  /** The earliest answer. */
  take(): UserAnswer | undefined;
  /** For the sender. */
  isOpen(): boolean;
  put(answer: UserAnswer): SentAnswer;
}

export interface SentAnswer {
  isThere(): boolean;
  /** False when the hook has taken it. Of the two, only one gets it. */
  withdraw(): boolean;
}

export function mailboxOf(stateDir: string, session: number, waitId: string): Mailbox {
  const dir = join(stateDir, "waiting");
  const [hooks, answers] = [`${session}-${waitId}`, `${session}-${waitId}${ANSWERS}`];
  return {
    open: (at) => hold(ownFile(dir, hooks, at)),
    isOwn: () => filesIn(dir, hooks).at(-1)?.pid === process.pid,
    hasAnswer: () => filesIn(dir, answers).length > 0,
    take() {
      const [first] = filesIn(dir, answers);
      return first && JSON.parse(claim(first.file) ?? "null") || undefined;
    },
    isOpen: () => filesIn(dir, hooks).length > 0,
    put(answer) {
      const file = ownFile(dir, answers);
      writeAtomically(file, JSON.stringify(answer), { mode: 0o600 });
      return { isThere: () => existsSync(file), withdraw: () => claim(file) !== undefined };
    },
  };
}

/** The sole right to type into a session's pane. Returns the function that gives it up, or undefined if another has it. */
export async function takeKeyboard(stateDir: string, session: number): Promise<(() => void) | undefined> {
  const [dir, box] = [join(stateDir, "waiting"), `${session}.keyboard`];
  const file = ownFile(dir, box);
  const release = hold(file);
  // Of two that see each other, the later gives way.
  const outcome = await poll((): "won" | "lost" | false => {
    const [first, second] = filesIn(dir, box);
    return first?.file !== file ? "lost" : !second && "won";
  }, KEYBOARD_WAIT_MS);
  return outcome === "won" ? release : void release();
}

function hold(file: string): () => void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, "");
  return () => rmSync(file, { force: true });
}

/** The last part keeps two callers in one process apart. */
function ownFile(dir: string, box: string, at: number = performance.timeOrigin + performance.now()): string {
  return join(dir, [box, at, process.pid, processWithId(process.pid).started, Math.random()].join("_"));
}

/** Those of live processes, earliest first. One that was killed has left its file, which goes here. */
function filesIn(dir: string, wanted: string): { file: string; at: number; pid: number }[] {
  return entriesIn(dir).flatMap(({ name }) => {
    const [box, at, pid, started] = name.split("_");
    if (!pid) return [];
    const found = { file: join(dir, name), at: Number(at), pid: Number(pid) };
    // Hooks look for answers ten times a second, which is too often to check every process.
    if (box !== wanted && wanted.endsWith(ANSWERS)) return [];
    if (isAlive({ pid: found.pid, started }, true)) return box === wanted ? found : [];
    rmSync(found.file, { force: true });
    return [];
  }).sort((a, b) => a.at - b.at || a.pid - b.pid);
}

/** The file's text, for the one process that removes it. */
function claim(file: string): string | undefined {
  try {
    const text = readFileSync(file, "utf8");
    unlinkSync(file);
    return text;
  } catch {
    return undefined;
  }
}
