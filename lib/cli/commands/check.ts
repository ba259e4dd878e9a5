import { oneLine } from "../../base/printable.ts";
import { withCurrentProof } from "../../features/attention/stale_pass.ts";
import { withStore } from "../../app/open_store.ts";
import type { Session } from "../../model/session.ts";
import { stopStands } from "../../model/turn.ts";
import { type Command, type ExitCode, jsonFlag } from "../command.ts";
import { paint, print, printJson } from "../output.ts";
import { ABOUT_SESSION, pickSession } from "../pick_session.ts";

interface Problem {
  rule: string;
  message: string;
}

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  about: "Exits 1 unless the latest turn ended with no false claim, and with tests passed, partial or not-needed.\n" +
    `${ABOUT_SESSION} Default: the latest session in this project.`,
  flags: { json: jsonFlag },
  examples: [
    ['claude -p "Fix the bug" && handback check', "fail a script on a false claim or untested work"],
    ["handback check --json", "the same, with the problems as data"],
  ],
  run(args): ExitCode {
    const session = withStore((store) => withCurrentProof(store, pickSession(store, args.positionals[0])));
    const problems = problemsOf(session);
    const [ok, { tests }] = [problems.length === 0, session.proof];
    if (args.has("json")) printJson({ ok, session: session.id, tests, problems });
    else {
      print(
        `${ok ? paint("green", "ok") : paint("red", "not ok")}: ${
          oneLine(`${session.host} ${session.id}`)
        }, tests ${tests}`,
      );
      for (const { rule, message } of problems) print(`  ${oneLine(message, 600)} ${paint("dim", `[${rule}]`)}`);
    }
    return ok ? 0 : 1;
  },
};

function problemsOf({ turn, proof: { tests, note }, attention }: Session): Problem[] {
  const why = attention.phase === "failed" ? attention.headline : "It is still going on, or was interrupted.";
  // Background work can wake an agent after a stop that stood.
  const hasEnded = stopStands(turn) && (attention.phase === "done" || attention.phase === "ended");
  return [
    ...hasEnded ? [] : [{ rule: "turn.open", message: `The turn has not ended with an answer. ${why}` }],
    ...turn.findings.filter(({ falseClaim }) => falseClaim).map(({ rule, message }) => ({ rule, message })),
    ...tests === "failed" || tests === "unverified"
      ? [{ rule: `tests.${tests}`, message: note ?? `Tests ${tests}.` }]
      : [],
  ];
}
