import { grant, interceptionWithCode } from "../../features/guard/grants.ts";
import { awaitsGrant, GRANT_LIFE_MS } from "../../model/guard.ts";
import { appendLog } from "../../store/log/append.ts";
import { allSessions, saveSession } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";
import { oneLine } from "../../base/printable.ts";
import { age } from "../../base/wording.ts";
import { type Command, UsageError } from "../command.ts";
import { paint, print } from "../output.ts";
import { withStore } from "../../app/open_store.ts";

export const command: Command = {
  operands: "[CODE]",
  maxOperands: 1,
  about:
    `Lets one action that the guard stopped through: once, in that session and folder, within ${
      GRANT_LIFE_MS / 60_000
    } minutes.\n` +
    "With no CODE it lists the open ones. Typing `allow CODE` as the agent's prompt does the same.",
  flags: { session: { help: "For a write outside the project: open that folder to that session" } },
  examples: [
    ["handback allow", "see what was stopped"],
    ["handback allow K7M2", "let it run once"],
    ["handback allow K7M2 --session", "let the agent work in that folder"],
  ],
  run(args) {
    const [code] = args.positionals;
    withStore((store) => code ? print(store.transaction(() => allow(store, code, args.has("session")))) : list(store));
    return 0;
  },
};

function list(store: Store): void {
  const now = Date.now();
  const lines = allSessions(store).flatMap((session) =>
    session.guard.interceptions.filter((one) => awaitsGrant(one, now)).map(({ code, part, loss, at }) =>
      `${paint("bold", code!)}  ${oneLine(part)}\n      ${oneLine(`would cost ${loss}`, 400)}\n      ${
        paint("dim", oneLine(`${session.host} in ${session.root}, ${age(now - at)} ago`))
      }`
    )
  );
  print(lines.join("\n") || "Nothing is waiting to be allowed.");
}

function allow(store: Store, code: string, forSession: boolean): string {
  const now = Date.now();
  const matches = allSessions(store).filter(({ guard }) => interceptionWithCode(guard, code, now));
  const [session] = matches;
  if (!session) {
    throw new Error(
      `There is no open code "${oneLine(code, 20)}". It may be used up; \`handback allow\` lists the open ones.`,
    );
  }
  if (matches.length > 1) {
    throw new Error(`Two sessions have this code. Type \`allow ${code}\` as the prompt of the one that you mean.`);
  }
  const interception = interceptionWithCode(session.guard, code, now)!;
  if (forSession && !interception.folder) {
    throw new UsageError("That stop has no folder to open. Leave out --session to allow it once.");
  }
  const { guard, note } = grant(session.guard, interception, forSession, now);
  saveSession(store, { ...session, guard });
  appendLog(store, store.dir, [{ at: now, host: session.host, session: session.id, cwd: session.root, ...note }]);
  return `${oneLine(note.summary, 400)}\nTell the agent to try again.`;
}
