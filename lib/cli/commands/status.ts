import { hosts, loadAdapters } from "../../../adapters/hosts.ts";
import { describeFooter, type Footer, footerOf } from "../../features/footer/footer.ts";
import { readSnapshot } from "../../features/footer/snapshot.ts";
import { allSessions } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";
import { stateDir } from "../../base/paths.ts";
import { projectRoot } from "../../base/project_root.ts";
import { oneLine } from "../../base/printable.ts";
import { type Command, type ExitCode, jsonFlag } from "../command.ts";
import { print, printJson } from "../output.ts";
import { withTask } from "../../features/attention/record.ts";
import { withStore } from "../../app/open_store.ts";
import { updateSession } from "../../store/sessions.ts";

export const command: Command = {
  maxOperands: 0,
  about:
    "Prints the footer, for an agent to append to its answer: task, context, held files, tests and other agents.\n" +
    "In an agent's shell it is that agent's; elsewhere, that of the latest session in this project.",
  flags: { task: { help: "Name the task, for the footer and the board", value: "TEXT" }, json: jsonFlag },
  examples: [["handback status", "print the footer"], [
    'handback status --task "Expire reset links"',
    "and name the task",
  ]],
  async run(args): Promise<ExitCode> {
    const adapters = await loadAdapters();
    // An agent that another one started has the variables of both.
    const ids = Object.keys(hosts).flatMap((host) => adapters(host)?.shellSession(process.env) ?? []);
    const task = args.value("task") && oneLine(args.value("task")!);
    let footer: Footer | undefined;
    try {
      footer = withStore((store) => liveFooter(store, ids, task));
    } catch (error) {
      if (ids.length === 0) throw error;
    }
    footer ??= ids.map((id) => readSnapshot(stateDir(), id)).find(Boolean);
    if (!footer) {
      throw new Error(
        "No session is recorded here, so there is no footer. `handback doctor` says whether the hooks run.",
      );
    }
    if (task) footer.task = task;
    if (args.has("json")) printJson(footer);
    else print(describeFooter(footer).join("\n"));
    return 0;
  },
};

function liveFooter(store: Store, ids: string[], task: string | undefined): Footer | undefined {
  const root = projectRoot(".");
  const session = allSessions(store).find((one) => ids.length > 0 ? ids.includes(one.id) : one.root === root);
  if (session && task && task !== session.attention.task) {
    updateSession(store, session.key, (latest) => ({ ...latest, attention: withTask(latest.attention, task) }));
  }
  return session && footerOf(store, session, Date.now());
}
