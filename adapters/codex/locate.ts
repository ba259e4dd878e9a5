import type { Location } from "../../lib/model/adapter.ts";
import type { Event } from "../../lib/model/event.ts";
import type { Env } from "../../lib/base/paths.ts";
import { ancestorNamed, commandLineOf, type HostProcess } from "../../lib/base/processes.ts";
import { lastTypedIn, terminalPrograms } from "../../lib/base/terminal_programs.ts";
import { userDir } from "./paths.ts";

/**
 * By default every terminal's Codex shares one background server, which runs the hooks with the environment of the
 * terminal that started it. Nothing says which terminal has the session, so it is the one that was just typed in.
 */
export function locate({ sessionId, cwd }: Event, env: Env, known: HostProcess | undefined): Location {
  const parent = ancestorNamed(/^codex/);
  if (!parent || !/ app-server\b/.test(commandLineOf(parent))) return { process: parent, env };
  // The server of an editor has no terminal at all.
  if (!/--managed-daemon/.test(commandLineOf(parent))) return { process: parent, env: {} };

  const terminals = terminalPrograms(/^codex/).filter((terminal) => userDir(terminal.env) === userDir(env));
  // A session's id begins with the time at which its terminal asked for it.
  const createdAt = parseInt(sessionId.replace("-", "").slice(0, 12), 16);
  const best = lastTypedIn(terminals, known, cwd, ({ startedAt }) => startedAt <= createdAt ? startedAt : 0);
  return best ? { ...best, server: parent } : { process: parent, env: {} };
}
