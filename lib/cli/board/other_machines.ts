// Keeps the other machines' rows fresh for the live board. Each is asked by itself, so a slow one holds up nothing.
import { setTimeout as sleep } from "node:timers/promises";
import { board } from "../../app/board.ts";
import { messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/printable.ts";
import { callOn } from "../machines/remote_client.ts";
import type { WholeBoard } from "./read.ts";

const PAUSE_MS = 2000;
const TIMEOUT_MS = 8000;

/** Calls `changed` with all that is known, until `signal` ends it. */
export function followMachines(
  machines: readonly string[],
  project: string | undefined,
  signal: AbortSignal,
  changed: (board: WholeBoard) => void,
): void {
  const known = new Map(
    machines.map((machine): [string, WholeBoard] => [machine, { rows: [], missing: [`${machine}: no answer yet.`] }]),
  );
  const tell = (): void =>
    changed({
      rows: [...known.values()].flatMap(({ rows }) => rows),
      missing: [...known.values()].flatMap(({ missing }) => missing),
    });
  async function follow(machine: string): Promise<void> {
    while (!signal.aborted) {
      // Old rows would say "working" of an agent that nobody can see.
      const answer = await callOn(machine, board, { project }, TIMEOUT_MS, signal)
        .then(
          (rows) => ({ rows: rows.map((row) => ({ ...row, machine })), missing: [] }),
          (error) => ({ rows: [], missing: [oneLine(messageOf(error), 300)] }),
        );
      if (signal.aborted) return;
      known.set(machine, answer);
      tell();
      await sleep(PAUSE_MS, undefined, { signal }).catch(() => {});
    }
  }
  tell();
  machines.forEach(follow);
}
