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

/** An id beats a name. Among several of one name, the only one that is still running is meant. */
export function sessionNamed(store: Store, name: string): Session {
  const sessions = allSessions(store);
  const ids = shortIdsIn(store);
  const namesOf = memo(namesOfFolder);
  const exact = sessions.filter(({ id }) => id === name);
  const byId = exact.length > 0 ? exact : sessions.filter(({ id }) => name !== "" && id.startsWith(name));
  const matches = byId.length > 0 ? byId : sessions.filter(({ root }) => namesOf(root).includes(name));
  const live = byId.length > 0 ? [] : matches.filter((session) => isLive(session, Date.now()));
  if (matches.length === 1 || exact.length > 0) return matches[0]!;
  if (live.length === 1) return live[0]!;
  if (matches.length === 0) {
    const latest = someOf(sessions.map(({ id }) => oneLine(ids.get(id)!, 40)));
    const known = sessions.length > 0 ? `The latest: ${latest}.` : "None has been recorded yet.";
    throw new UsageError(`No session starts with "${oneLine(name)}", and no project or branch has that name. ${known}`);
  }
  const lines = (live.length > 0 ? live : matches).slice(0, MAX_CANDIDATES).map(({ id, host, root, attention }) =>
    `  ${oneLine(`${ids.get(id)}  ${host}  ${namesOf(root).join(" ")}`, 120)}  ${oneLine(attention.task, 60)}`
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
