import { change, editFlags, editHosts, headline, loadHosts, scopeOf } from "../edit_hosts.ts";
import { planUninstall } from "../../../install/plan.ts";
import type { Target } from "../../model/host_settings.ts";
import { count } from "../../base/wording.ts";
import type { Arguments, Command, ExitCode } from "../command.ts";

export const command: Command = {
  maxOperands: 0,
  about:
    "Removes handback's hooks from each host's settings, and nothing else. A file that you have not edited since " +
    "the install gets its original bytes back. Your config and stored sessions stay.",
  flags: editFlags,
  examples: [
    ["handback uninstall", "From every host's user settings"],
    ["handback uninstall --scope project", "From this project's settings"],
    ["handback uninstall --dry-run", "See what would change"],
  ],
  run,
};

async function run(args: Arguments): Promise<ExitCode> {
  const chosen = await loadHosts(args.has("host") ? args.values("host") : undefined);
  return editHosts(chosen, scopeOf(args), (target, path) => uninstall(target, path, args.has("dry-run"))) > 0 ? 1 : 0;
}

function uninstall(target: Target, path: string, dryRun: boolean): void {
  if (target.ours.length === 0) return headline(target.host, `no handback hooks in ${path}`);
  const plan = planUninstall(target);
  const hooks = target.host.ownFile ? "plugin" : count(target.ours.length, "hook");
  const what = plan.text === undefined ? `${path}, which held only our ${hooks}` : `${hooks} from ${path}`;
  change(target, plan, `${dryRun ? "would remove" : "removed"} ${what}`, dryRun);
}
