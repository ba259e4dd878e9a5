import { basename } from "node:path";
import * as v from "valibot";
import { loadAdapters } from "../../adapters/hosts.ts";
import { memo } from "../base/memo.ts";
import { oneLine } from "../base/printable.ts";
import { projectRoot } from "../base/project_root.ts";
import { someOf } from "../base/wording.ts";
import { treeOf } from "../features/attention/location.ts";
import { mainTreeOf } from "../git/worktrees.ts";
import { branchOf } from "../git/branch.ts";
import type { Session } from "../model/session.ts";
import { allSessions, findSession } from "../store/sessions.ts";
import { shortIdsIn } from "../store/short_ids.ts";
import { isLive } from "../turn/liveness.ts";
import type { Context } from "./app.ts";
import { Candidate, chooseAmong } from "./candidate.ts";
import { AppError } from "./errors.ts";
import { operation } from "./operation.ts";
import { type SessionName, Text, Verb } from "./schemas.ts";

/** `verb` and `item` are given when the user is answering. */
const Search = v.object({ name: Text, verb: v.optional(Verb), item: v.optional(Text) });
export type Search = v.InferOutput<typeof Search>;

/** The sessions of this machine that a name may stand for. */
export const candidates = operation({
  name: "candidates",
  input: Search,
  output: v.array(Candidate),
  caller: "anyone",
  run: candidatesFor,
});

export async function candidatesFor(context: Context, { name, verb, item }: Search): Promise<Candidate[]> {
  if (!verb) return matches(context, name);
  const { readBoard } = await import("../features/attention/rows.ts");
  const items = readBoard(context.store, await loadAdapters(), context.env, context.clock()).flatMap((row) =>
    row.inbox
  );
  const withId = (id: string): typeof items => items.filter((one) => one.id.toLowerCase() === id.toLowerCase());
  const asked = item ? withId(item) : items.filter(({ kind }) => kind === "permission" && verb !== "reply");
  const owners = (some: typeof items): string[] => some.map(({ session }) => session);
  return matches(context, name, owners(withId(name)), owners(asked));
}

/** The session that `name` stands for, or with none, the latest in the caller's project. */
export function sessionFor(context: Context, name: SessionName | undefined): Session {
  const { store, caller: { cwd } } = context;
  if (name === undefined) {
    const where = cwd === undefined ? "No session was named." : `No session has run in ${projectRoot(cwd)}.`;
    return latestHere(context) ?? noSession(`${where} Name one, or run \`handback install\` first.`);
  }
  const exact = typeof name === "string" ? chooseAmong(name, matches(context, name)) ?? unknown(context, name) : name;
  return findSession(store, exact.host, exact.id) ?? noSession("That session is no longer in the store.");
}

/** Of those with the highest `rank`. By default, an agent that was only opened comes last: it has nothing to show. */
export function latestHere(
  { store, caller: { cwd } }: Context,
  rank: (session: Session) => number = ({ turn }) => Number(turn.number > 0 || turn.outcome !== undefined),
): Session | undefined {
  const root = cwd && projectRoot(cwd);
  return allSessions(store).filter((session) => session.root === root || treeOf(session) === root).sort((a, b) =>
    rank(b) - rank(a)
  )[0];
}

function matches({ store, clock }: Context, name: string, withItem: string[] = [], asking: string[] = []): Candidate[] {
  const [ids, sessions, namesOf] = [shortIdsIn(store), allSessions(store), memo(namesOfFolder)];
  const whole = sessions.filter(({ id }) => id === name);
  return (whole.length > 0 ? whole : sessions).flatMap((session) => {
    const { id, host, attention } = session;
    const root = treeOf(session);
    const fits: (Candidate["fit"] | false)[] = id === name ? ["exact"] : [
      name !== "" && id.startsWith(name) && "id",
      withItem.includes(id) && "item",
      namesOf(root).includes(name) && "name",
    ];
    return fits.filter((fit) => fit !== false).map((fit) => ({
      host,
      id,
      shortId: ids.get(id)!,
      machine: null,
      label: `${host}  ${namesOf(root).join(" ")}  ${oneLine(attention.task, 60)}`,
      fit,
      isProject: [root, mainTreeOf(root)].some((folder) => basename(folder) === name),
      live: isLive(session, clock()),
      asks: asking.includes(id),
    }));
  });
}

function unknown({ store }: Context, name: string): never {
  const [ids, sessions] = [shortIdsIn(store), allSessions(store)];
  const latest = someOf(sessions.map(({ id }) => oneLine(ids.get(id)!, 40)));
  const known = sessions.length > 0 ? `The latest: ${latest}.` : "None has been recorded yet.";
  return noSession(`No session starts with "${oneLine(name)}", and no project or branch has that name. ${known}`);
}

function noSession(message: string): never {
  throw new AppError("no-session", message);
}

function namesOfFolder(tree: string): string[] {
  return [...new Set([basename(tree), basename(mainTreeOf(tree)), branchOf(tree)])].filter((one) => one !== undefined);
}
