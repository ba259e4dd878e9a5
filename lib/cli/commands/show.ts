import { describeTurn, viewTurn } from "../turn_view.ts";
import { recentInternalErrors } from "../../store/internal_errors.ts";
import { stateDir } from "../../base/paths.ts";
import { projectRoot } from "../../base/project_root.ts";
import { age } from "../../base/wording.ts";
import { type Command, type ExitCode, jsonFlag } from "../command.ts";
import { paint, print, printError, printJson } from "../output.ts";
import { pickTurn } from "../pick_turn.ts";
import { ABOUT_SESSION, latestHere, sessionNamed } from "../pick_session.ts";
import { withCurrentProof } from "../../features/attention/stale_pass.ts";
import { withStore } from "../../app/open_store.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  onAnyMachine: "for anyone",
  about: "Shows a session's last turn: every answer given, the files changed, the test runs and the findings.\n" +
    `${ABOUT_SESSION} Default: the latest session in this project.`,
  flags: { turn: { help: "An earlier turn, by its number", value: "N" }, json: jsonFlag },
  examples: [["handback show", "the latest session here"], ["handback show 3f2a --json", "one session, for a script"]],
  run(args): ExitCode {
    const [name] = args.positionals;
    reportHookFaults();
    const view = withStore((store) => {
      const session = name ? sessionNamed(store, name) : latestHere(store);
      if (!session) {
        throw new Error(`No session has run in ${projectRoot(".")}. Name one, or run \`handback install\` first.`);
      }
      return viewTurn(store, session, pickTurn(store, withCurrentProof(store, session), args.value("turn")));
    });
    if (args.has("json")) printJson(view);
    else print(describeTurn(view, (text) => paint("bold", text)).join("\n"));
    return 0;
  },
};

function reportHookFaults(): void {
  const now = Date.now();
  for (const { at, host, message } of recentInternalErrors(stateDir(), now).slice(-3)) {
    printError(`handback: a hook failed ${age(now - at)} ago (${host}): ${message}`);
  }
}
