// Which of several sessions a name means. They may come from several machines.
import * as v from "valibot";
import { oneLine } from "../base/printable.ts";
import { AppError } from "./errors.ts";
import { Id, Text } from "./schemas.ts";

const MAX_LISTED = 10;

export const Candidate = v.object({
  host: Text,
  id: Id,
  shortId: Id,
  machine: v.nullable(Text),
  /** Its host, names and task. */
  label: Text,
  /** What the name is: the whole id, a start of it, the id of an open item, or a project's or branch's name. */
  fit: v.picklist(["exact", "id", "item", "name"]),
  /** The name is that of its project or worktree, and not only of its branch. */
  isProject: v.boolean(),
  live: v.boolean(),
  /** It has open what the user is answering. */
  asks: v.boolean(),
});
export type Candidate = v.InferOutput<typeof Candidate>;

/** A name for a session that every command accepts. */
export function nameOf({ machine, shortId }: Pick<Candidate, "machine" | "shortId">): string {
  return machine ? `${machine}:${shortId}` : shortId;
}

/** Only a whole id beats the other meanings of a name. Of several that share a name, those that ask or run are meant. */
export function chooseAmong(name: string, candidates: readonly Candidate[]): Candidate | undefined {
  const { exact, id = [], item = [], name: named = [] } = Object.groupBy(candidates, ({ fit }) => fit);
  const meant = [named.filter(({ asks }) => asks), named.filter(({ live }) => live)].find(({ length }) => length > 0);
  const bySession = Map.groupBy(exact ?? [...item, ...id, ...meant ?? named], (one) => `${one.machine} ${one.id}`);
  const best = [...bySession.values()].map(([first]) => first!);
  if (best.length <= 1) return best[0];
  const lines = best.slice(0, MAX_LISTED).map(({ machine, id, shortId, label }) =>
    `  ${oneLine(nameOf({ machine, shortId: shortId === name ? id : shortId }), 120)}  ${oneLine(label, 200)}`
  );
  const heading = `"${oneLine(name)}" fits more than one session. Give one's id:`;
  throw new AppError("ambiguous-session", [heading, ...lines].join("\n"));
}
