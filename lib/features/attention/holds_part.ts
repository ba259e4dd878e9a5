import { gitStatus } from "../../git/status.ts";
import type { Finding } from "../../hook/gate.ts";
import type { Part, Surroundings } from "../../hook/part.ts";
import { holdersOf } from "../../store/holds.ts";
import { once } from "../../base/memo.ts";
import { isAlive } from "../../base/processes.ts";
import { gitTopLevel, realPath } from "../../base/project_root.ts";
import { displayPath } from "../../base/within.ts";
import { fingerprint } from "../../base/fingerprint.ts";
import { oneLine } from "../../base/printable.ts";
import type { Session } from "../../session/session.ts";
import { SHOW_SILENT_MS } from "./listing.ts";

const MAX_WARNINGS = 30;

export function isLive({ presence: { phase, process }, updatedAt }: Session, now: number): boolean {
  return phase !== "ended" && now - updatedAt < SHOW_SILENT_MS && (!process || isAlive(process, true));
}

/** Warns an agent, once, that another live one has uncommitted changes in a file that it is about to edit. */
export function holdsPart({ store, key, env, now }: Surroundings, paths: string[]): Part {
  const clashes = once(() =>
    paths.map(realPath).flatMap((path) => {
      const holder = holdersOf(store, path, key).find((session) => isLive(session, now));
      // The holder may not have looked since the user committed.
      const top = holder && gitTopLevel(path);
      const uncommitted = top &&
        gitStatus(top, env, ["--untracked-files=all", "--", `:(literal)${displayPath(path, top)}`])?.entries.length;
      return uncommitted ? [{ path, holder }] : [];
    })
  );
  return {
    name: "holds",
    settle: ({ session }, { decision }) =>
      decision?.kind === "deny" ? [] : clashes().flatMap(({ path, holder }): Finding[] => {
        const mark = fingerprint(`${holder.id} ${path}`);
        if (session.warnedOf.includes(mark)) return [];
        session.warnedOf = [...session.warnedOf.slice(1 - MAX_WARNINGS), mark];
        const text = `Another agent (${holder.host}, on "${
          oneLine(holder.presence.task, 60)
        }") has uncommitted changes in ${
          oneLine(displayPath(path, session.root))
        }. Keep them, and do not commit or revert them.`;
        return [{ kind: "tell-agent", text }];
      }),
  };
}
