// What `install` and `uninstall` share: their flags, the walk over hosts, and the way a change is told.
import { hosts } from "../../adapters/hosts.ts";
import type { Arguments, Flag } from "./command.ts";
import { paint, print, printError } from "./output.ts";
import { codeOf, messageOf } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import type { HostSettings, NamedHost, Scope, Target } from "../model/host_settings.ts";
import { applyPlan, type Plan } from "../../install/plan.ts";
import { checkWritable } from "../../install/settings_file.ts";
import { readTarget, settingsPath } from "../../install/target.ts";
import { movedWarning } from "../../install/warnings.ts";

export const editFlags: Record<string, Flag> = {
  "host": { help: "Only this host; may be repeated", value: "HOST", choices: Object.keys(hosts), multiple: true },
  "scope": { help: "Your own settings (the default) or this project's", value: "SCOPE", choices: ["user", "project"] },
  "dry-run": { help: "Say what would change, and write nothing" },
};

export function scopeOf(args: Arguments): Scope {
  return args.value("scope") === "project" ? "project" : "user";
}

export function loadHosts(names: readonly string[] = Object.keys(hosts)): Promise<NamedHost[]> {
  const load = async (name: string): Promise<NamedHost> => [name, (await hosts[name]!.settings()).settings];
  return Promise.all([...new Set(names)].map(load));
}

/** Calls `edit` for each host. A file that is refused does not stop the others. Returns how many were refused. */
export function editHosts(
  chosen: readonly NamedHost[],
  scope: Scope,
  edit: (target: Target, path: string) => void,
  versions: ReadonlyMap<string, string | undefined> = new Map(),
): number {
  let refused = 0;
  for (const [name, host] of chosen) {
    const path = settingsPath(host, scope, process.cwd(), process.env);
    try {
      edit(readTarget([name, host], scope, path, process.env, versions.get(name)), path);
    } catch (error) {
      const fix = codeOf(error) ? ". Check the path, its permissions and the free space" : "";
      const cause = `${messageOf(error)}${fix}`.replace(/\.$/, "");
      printError(printable(`${host.title}: left ${path} untouched: ${cause}, then run this again.`));
      refused++;
    }
  }
  return refused;
}

/** Carries out `plan`, unless this is a dry run, and prints `summary` with the details. */
export function change(target: Target, plan: Plan, summary: string, dryRun: boolean): void {
  checkWritable(target.file);
  const moved = movedWarning(target, plan.text);
  const backup = dryRun ? undefined : applyPlan(target, plan);
  headline(target.host, summary);
  detail("Backup", backup);
  detail("Warning", moved);
}

export function headline({ title }: HostSettings, text: string): void {
  print(`${paint("bold", title)}: ${printable(text)}`);
}

export function detail(label: string, text: string | undefined): void {
  if (text) print(`  ${paint(label === "Warning" ? "yellow" : "dim", `${label}:`)} ${printable(text)}`);
}
