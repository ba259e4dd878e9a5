// What another machine says, checked before it is used. Its text is made safe where it is printed, as ours is.
import * as v from "valibot";
import { oneLine } from "../../base/printable.ts";
import { NEEDS } from "../../features/attention/rows.ts";
import type { Delivery } from "../../model/user_answer.ts";
import type { BoardRow } from "../board/board_row.ts";
import type { HistoryRow } from "../history.ts";
import type { Candidate } from "../pick_session.ts";
import { LIST_MS, type RemoteOutput, runOn } from "./ssh.ts";

const text = v.string();
const id = v.pipe(text, v.regex(/^[^-]/), v.maxLength(512));
const time = v.pipe(text, v.isoTimestamp());
const tests = v.picklist(["passed", "partial", "failed", "unverified", "not-needed"]);
const whose = { session: id, host: text, cwd: text };

const item = v.looseObject({
  ...whose,
  id: text,
  kind: v.picklist(["decision", "pending", "broken", "permission"]),
  title: text,
  detail: text,
  options: v.array(text),
});

const row = v.looseObject({
  ...whose,
  shortId: id,
  project: text,
  branch: v.nullable(text),
  state: v.picklist(["working", "needs-input", "done", "stale", "ended"]),
  need: v.picklist(NEEDS),
  since: time,
  task: text,
  turn: v.number(),
  headline: text,
  tests,
  owed: v.number(),
  items: v.array(item),
  unfinished: v.boolean(),
  pane: v.nullable(v.pipe(text, v.regex(/^%\d+$/))),
  socket: v.nullable(text),
});

const turn = v.looseObject({
  ...whose,
  shortId: id,
  turn: v.number(),
  at: time,
  open: v.boolean(),
  prompt: text,
  headline: text,
  tests,
  changed: v.array(text),
  undone: v.optional(v.array(text), []),
  commits: v.array(v.object({ id: text, subject: text })),
});

const candidate = v.object({
  id,
  shortId: id,
  label: text,
  fit: v.picklist(["exact", "id", "name"]),
  live: v.boolean(),
});

export async function boardOn(machine: string, timeout: number = LIST_MS, signal?: AbortSignal): Promise<BoardRow[]> {
  const rows = checked(machine, v.array(row), await runOn(machine, { argv: ["board", "--json"] }, timeout, signal));
  return rows.map((one) => ({ ...one, machine }) as BoardRow);
}

export async function historyOn(machine: string, args: string[], timeout?: number): Promise<HistoryRow[]> {
  const output = await runOn(machine, { argv: ["history", "--json", ...args] }, timeout);
  return checked(machine, v.array(turn), output).map((one) => ({ ...one, machine }));
}

export async function candidatesOn(machine: string, name: string): Promise<Candidate[]> {
  return checked(machine, v.array(candidate), await runOn(machine, { find: name }, LIST_MS)).map((one) => ({
    ...one,
    machine,
  }));
}

export function deliveryIn(machine: string, output: RemoteOutput): Delivery {
  return checked(machine, v.object({ delivered: v.boolean(), why: text }), output);
}

export function checked<T extends v.GenericSchema>(
  machine: string,
  schema: T,
  { stdout, stderr }: RemoteOutput,
): v.InferOutput<T> {
  // A login script may print a greeting first.
  const json = /^[[{](?:\n|[\]}]\s*$)[^]*/m.exec(stdout.toString())?.[0];
  const result = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), json);
  if (result.success) return result.output;
  const why = json === undefined && stderr.trim()
    ? oneLine(stderr.replace(/^handback: /, ""), 300)
    : "its answer is not what handback prints.";
  throw new Error(`${machine}: ${why}`);
}
