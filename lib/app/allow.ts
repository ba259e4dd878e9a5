import * as v from "valibot";
import { oneLine } from "../base/printable.ts";
import { grant, interceptionWithCode } from "../features/guard/grants.ts";
import { awaitsGrant, type Interception } from "../model/guard.ts";
import type { Session } from "../model/session.ts";
import { appendLog } from "../store/log/append.ts";
import { allSessions, saveSession } from "../store/sessions.ts";
import type { Context } from "./app.ts";
import { AppError } from "./errors.ts";
import { operation } from "./operation.ts";
import { Text } from "./schemas.ts";

export const openCodes = operation({
  name: "openCodes",
  input: v.object({}),
  output: v.array(v.object({ code: Text, part: Text, loss: Text, at: v.number(), host: Text, cwd: Text })),
  caller: "anyone",
  run: ({ store, clock }) =>
    allSessions(store).flatMap(({ guard, host, root }) =>
      guard.interceptions.filter((one) => awaitsGrant(one, clock()))
        .map(({ code, part, loss, at }) => ({ code: code!, part, loss, at, host, cwd: root }))
    ),
});

export const allow = operation({
  name: "allow",
  input: v.object({ code: Text, opensFolder: v.optional(v.boolean(), false) }),
  output: v.object({ summary: Text }),
  caller: "user",
  run: (context, { code, opensFolder }) =>
    context.store.transaction(() => {
      const [found, other] = allSessions(context.store).flatMap((session) => {
        const stopped = interceptionWithCode(session.guard, code, context.clock());
        return stopped ? { session, stopped } : [];
      });
      if (!found) {
        const hint = "It may be used up; `handback allow` lists the open ones.";
        throw new AppError("not-found", `There is no open code "${oneLine(code, 20)}". ${hint}`);
      }
      if (other) {
        const hint = `Type \`allow ${code}\` as the prompt of the one that you mean.`;
        throw new AppError("not-found", `Two sessions have this code. ${hint}`);
      }
      if (opensFolder && !found.stopped.folder) throw new AppError("no-folder", "That stop has no folder to open.");
      return { summary: saveGrant(context, found.session, found.stopped, opensFolder) };
    }),
});

/** Grants, and logs it. The caller has read the session in the same transaction. */
export function saveGrant(
  { store, clock }: Context,
  session: Session,
  stopped: Interception,
  opensFolder = false,
): string {
  const at = clock();
  const { guard, note } = grant(session.guard, stopped, opensFolder, at);
  saveSession(store, { ...session, guard });
  appendLog(store, store.dir, [{ at, host: session.host, session: session.id, cwd: session.root, ...note }]);
  return note.summary;
}
