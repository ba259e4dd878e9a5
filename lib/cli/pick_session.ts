import { basename, dirname } from "node:path";
import { memo } from "../base/memo.ts";
import { oneLine } from "../base/printable.ts";
import { projectRoot } from "../base/project_root.ts";
import { someOf } from "../base/wording.ts";
import { branchOf } from "../git/branch.ts";
import { commonGitDir } from "../git/run_git.ts";
import type { Session } from "../model/session.ts";
import { allSessions } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import { isLive } from "../turn/liveness.ts";
import { nameOf } from "./board/board_row.ts";
import { UsageError } from "./command.ts";
import { shortIdsIn } from "../store/short_ids.ts";

const MAX_CANDIDATES = 10;

export const ABOUT_SESSION = "SESSION is a unique start of an id, or the name of a project, worktree or branch.";

/** The session that `name` stands for, or with none, the latest in this project. */
export function pickSession(store: Store, name: string | undefined): Session {
  const found = name === undefined ? latestHere(store) : sessionNamed(store, name);
  if (found) return found;
  throw new UsageError(`No session has run in ${projectRoot(".")}. Name one, or run \`handback install\` first.`);
}

/** Of those with the highest `rank`. By default, an agent that was only opened comes last: it has nothing to show. */
export function latestHere(
  store: Store,
  rank: (session: Session) => number = ({ turn }) => Number(turn.number > 0 || turn.outcome !== undefined),
): Session | undefined {
  const root = projectRoot(".");
  return allSessions(store).filter((session) => session.root === root).sort((a, b) => rank(b) - rank(a))[0];
}

/** A session that a name may stand for. */
export interface Candidate {
  id: string;
  shortId: string;
  /** Its host, names and task. */
  label: string;
  fit: "exact" | "id" | "name";
  live: boolean;
  /** Set when it is on another one. */
  machine?: string;
}

export function sessionNamed(store: Store, name: string): Session {
  const sessions = allSessions(store);
  const chosen = chooseAmong(name, candidatesFor(store, name, sessions));
  if (chosen) return sessions.find(({ id }) => id === chosen.id)!;
  const ids = shortIdsIn(store);
  const latest = someOf(sessions.map(({ id }) => oneLine(ids.get(id)!, 40)));
  const known = sessions.length > 0 ? `The latest: ${latest}.` : "None has been recorded yet.";
  throw new UsageError(`No session starts with "${oneLine(name)}", and no project or branch has that name. ${known}`);
}

export function candidatesFor(store: Store, name: string, sessions: Session[] = allSessions(store)): Candidate[] {
  const ids = shortIdsIn(store);
  const namesOf = memo(namesOfFolder);
  const byId = sessions.filter(({ id }) => name !== "" && id.startsWith(name));
  return (byId.length > 0 ? byId : sessions.filter(({ root }) => namesOf(root).includes(name))).map((session) => {
    const { id, host, root, attention } = session;
    return {
      id,
      shortId: ids.get(id)!,
      label: `${host}  ${namesOf(root).join(" ")}  ${oneLine(attention.task, 60)}`,
      fit: id === name ? "exact" : byId.length > 0 ? "id" : "name",
      live: isLive(session, Date.now()),
    };
  });
}

/** An id beats a name. Among several of one name, the only one that is still running is meant. */
export function chooseAmong(name: string, candidates: readonly Candidate[]): Candidate | undefined {
  const { exact, id, name: named = [] } = Object.groupBy(candidates, ({ fit }) => fit);
  const live = named.filter((candidate) => candidate.live);
  const best = exact?.filter(({ machine }, at) => at === 0 || machine !== exact[0]!.machine) ?? id ??
    (live.length > 0 ? live : named);
  if (best.length <= 1) return best[0];
  const lines = best.slice(0, MAX_CANDIDATES).map(({ machine = null, shortId, label }) =>
    `  ${oneLine(nameOf({ machine, shortId }), 120)}  ${oneLine(label, 200)}`
  );
  throw new UsageError([`"${oneLine(name)}" fits more than one session. Give one's id:`, ...lines].join("\n"));
}

function namesOfFolder(root: string): string[] {
  let shared: string | undefined;
  try {
    shared = commonGitDir(root);
  } catch {
    // The folder is gone, and keeps its own name.
  }
  const project = shared && basename(shared) === ".git" ? basename(dirname(shared)) : undefined;
  return [...new Set([basename(root), project, branchOf(root)])].filter((one) => one !== undefined);
}
