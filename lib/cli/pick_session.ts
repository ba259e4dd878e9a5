import { oneLine } from "../base/printable.ts";
import { someOf } from "../base/wording.ts";
import type { Session } from "../model/session.ts";
import { UsageError } from "./command.ts";

/** The session whose id is, or alone starts with, `prefix`. */
export function sessionByPrefix(sessions: Session[], prefix: string): Session {
  const matches = sessions.filter(({ id }) => id.startsWith(prefix));
  const found = matches.length === 1 ? matches[0] : matches.find(({ id }) => id === prefix);
  if (found) return found;
  const ids = (list: Session[]): string => someOf(list.map(({ id }) => oneLine(id, 40)));
  if (matches.length > 0) throw new UsageError(`"${oneLine(prefix)}" fits ${ids(matches)}. Give more of the id.`);
  const known = sessions.length > 0 ? `The latest: ${ids(sessions)}.` : "None has been recorded yet.";
  throw new UsageError(`No session starts with "${oneLine(prefix)}". ${known}`);
}
