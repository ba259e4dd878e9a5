import { describeTurn, viewTurn } from "../turn_view.ts";
import { recentFaults } from "../../store/faults.ts";
import { allSessions } from "../../store/sessions.ts";
import { stateDir } from "../../base/paths.ts";
import { projectRoot } from "../../base/project_root.ts";
import { age } from "../../base/wording.ts";
import { type Command, type ExitCode, jsonFlag } from "../command.ts";
import { paint, print, printError, printJson } from "../output.ts";
import { sessionByPrefix } from "../pick_session.ts";
import { enterSpooledEvents, withStore } from "../with_store.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  about: "Shows a session's last turn: every answer given, the files changed, the test runs and the findings.\n" +
    "SESSION is any unique start of its id. Default: the latest session in this project.",
  flags: { json: jsonFlag },
  examples: [["handback show", "the latest session here"], ["handback show 3f2a --json", "one session, for a script"]],
  async run(args): Promise<ExitCode> {
    await enterSpooledEvents();
    const [prefix] = args.positionals;
    reportHookFaults();
    const view = withStore((store) => {
      const sessions = allSessions(store);
      const root = projectRoot(".");
      const stored = prefix ? sessionByPrefix(sessions, prefix) : sessions.find(({ session }) => session.root === root);
      if (!stored) throw new Error(`No session has run in ${root}. Name one, or run \`handback install\` first.`);
      return viewTurn(store, stored);
    });
    if (args.has("json")) printJson(view);
    else print(describeTurn(view, (text) => paint("bold", text)).join("\n"));
    return 0;
  },
};

function reportHookFaults(): void {
  const now = Date.now();
  for (const { at, host, message } of recentFaults(stateDir(), now).slice(-3)) {
    printError(`handback: a hook failed ${age(now - at)} ago (${host}): ${message}`);
  }
}
