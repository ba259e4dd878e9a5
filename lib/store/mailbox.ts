// How the user's answer gets to the hook that waits for it: a file that says who waits, and a file with the answer.
import { existsSync, mkdirSync, readFileSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../base/atomic_write.ts";
import { entriesIn } from "../base/disk.ts";
import { isAlive, processWithId } from "../base/processes.ts";
import type { UserAnswer } from "../model/user_answer.ts";

export interface Mailbox {
  /** For the hook. */
  open(): void;
  hasAnswer(): boolean;
  /** Of the hook and the sender, only one gets it. */
  take(): UserAnswer | undefined;
  close(): void;
  /** For the sender. */
  isOpen(): boolean;
  /** Throws if an answer is there already. */
  put(answer: UserAnswer): void;
}

export function mailboxOf(stateDir: string, session: number, waitId: string): Mailbox {
  const dir = join(stateDir, "waiting");
  const waiter = join(dir, `${session}-${waitId}`);
  const answer = `${waiter}.answer`;
  return {
    open() {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      // A hook that was killed leaves its files.
      for (const { name } of entriesIn(dir)) {
        if (!name.startsWith(".") && !hasWaiter(join(dir, name.replace(/\.answer$/, "")))) {
          rmSync(join(dir, name), { force: true });
        }
      }
      writeAtomically(waiter, JSON.stringify(processWithId(process.pid)), { mode: 0o600 });
    },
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
    close: () => rmSync(waiter, { force: true }),
    isOpen: () => hasWaiter(waiter),
    put: (given) => writeAtomically(answer, JSON.stringify(given), { mode: 0o600, exclusive: true }),
  };
}

function hasWaiter(file: string): boolean {
  try {
    return isAlive(JSON.parse(readFileSync(file, "utf8")), true);
  } catch {
    return false;
  }
}
