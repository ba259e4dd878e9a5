// How the user's answer gets to the hook that waits for it: a file for each hook that waits, and one with the answer.
import { existsSync, mkdirSync, readFileSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../base/atomic_write.ts";
import { entriesIn } from "../base/disk.ts";
import { isAlive, processWithId } from "../base/processes.ts";
import type { UserAnswer } from "../model/user_answer.ts";

export interface Mailbox {
  /** For the hook, which started at `at`. Returns the function that closes it. */
  open(at: number): () => void;
  /** Of two hooks for the same call, the earlier one's request has been answered in the terminal. */
  isOwn(): boolean;
  hasAnswer(): boolean;
  /** Of the hook and the sender, only one gets it. */
  take(): UserAnswer | undefined;
  /** For the sender. */
  isOpen(): boolean;
  /** Throws if an answer is there already. */
  put(answer: UserAnswer): void;
}

export function mailboxOf(stateDir: string, session: number, waitId: string): Mailbox {
  const dir = join(stateDir, "waiting");
  const own = `${session}-${waitId}`;
  const answer = join(dir, `${own}.answer`);
  const latestWaiter = (): number | undefined => {
    const waiters = entriesIn(dir).flatMap(({ name }) => {
      const [box, at, pid, started] = name.split("_");
      if (!pid) return [];
      if (isAlive({ pid: Number(pid), started }, true)) return box === own ? { at: Number(at), pid: Number(pid) } : [];
      // A hook that was killed leaves its file.
      rmSync(join(dir, name), { force: true });
      return [];
    });
    return waiters.sort((a, b) => b.at - a.at || b.pid - a.pid)[0]?.pid;
  };
  return {
    open(at) {
      const file = join(dir, [own, at, process.pid, processWithId(process.pid).started].join("_"));
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      writeFileSync(file, "");
      return () => rmSync(file, { force: true });
    },
    isOwn: () => latestWaiter() === process.pid,
    hasAnswer: () => existsSync(answer),
    take() {
      try {
        const text = readFileSync(answer, "utf8");
        unlinkSync(answer);
        return JSON.parse(text);
      } catch {
        return undefined;
      }
    },
    isOpen: () => latestWaiter() !== undefined,
    put: (given) => writeAtomically(answer, JSON.stringify(given), { mode: 0o600, exclusive: true }),
  };
}
