import { hosts } from "../../../adapters/hosts.ts";
import { change, detail, editFlags, editHosts, headline, loadHosts, scopeOf } from "../edit_hosts.ts";
import type { NamedHost, Scope, Target } from "../../model/host_settings.ts";
import { compare } from "../../../install/merge.ts";
import { firstFoundAt, hostVersions, isLaterMajor } from "../../../install/host_version.ts";
import { PROJECT_FLAG } from "../../../install/team_command.ts";
import { onPath } from "../../base/on_path.ts";
import { planInstall } from "../../../install/plan.ts";
import { isPresent } from "../../../install/target.ts";
import { ignoredWarning, unreadableWarning, versionWarning } from "../../../install/warnings.ts";
import { userConfigFile } from "../../base/paths.ts";
import { projectRoot } from "../../base/project_root.ts";
import { printable } from "../../base/printable.ts";
import { count } from "../../base/wording.ts";
import type { Arguments, Command, ExitCode } from "../command.ts";
import { print, printError } from "../output.ts";

export const command: Command = {
  maxOperands: 0,
  about: "Adds handback's hooks to the settings of every host found. The file is backed up first, and the rest of it " +
    "stays as it is. It is safe to run again, and worth it after an upgrade of handback or of a host.",
  flags: editFlags,
  examples: [
    ["handback install", "Every host found, for all your projects"],
    ["handback install --scope project", "For this project, in a file that a team can commit"],
    ["handback install --dry-run", "See what would change"],
  ],
  run,
};

async function run(args: Arguments): Promise<ExitCode> {
  const all = await loadHosts();
  const chosen = args.has("host")
    ? await loadHosts(args.values("host"))
    : all.filter(([, host]) => isPresent(host, process.env));
  if (chosen.length === 0) {
    printError(noHostFound(all));
    return 1;
  }
  const scope = scopeOf(args);
  const warnings = new Map(
    await Promise.all(
      chosen.map(async ([name, host]) => [host, await pluginWarning(name, scope).catch(() => undefined)] as const),
    ),
  );
  const versions = new Map(
    await Promise.all(chosen.map(async ([name, host]) => {
      const found = host.oldest ? await hostVersions(host, process.env) : [];
      if (isLaterMajor(found.at(-1), host.newest) && !args.has("dry-run")) {
        firstFoundAt(name, found.at(-1)!, process.env, Date.now());
      }
      return [name, found[0]] as const;
    })),
  );
  const refused = editHosts(chosen, scope, (target, path) => {
    install(target, path, scope, args.has("dry-run"));
    detail("Warning", warnings.get(target.host));
  }, versions);
  if (refused < chosen.length) print(`\n${aboutModes(all)}`);
  print(`\nNext, run: ${args.has("dry-run") ? sameForReal(args) : "handback doctor"}`);
  return refused > 0 ? 1 : 0;
}

function sameForReal(args: Arguments): string {
  const flags = ["host", "scope"].flatMap((flag) => args.values(flag).map((value) => `--${flag} ${value}`));
  return ["handback install", ...flags].join(" ");
}

function install(target: Target, path: string, scope: Scope, dryRun: boolean): void {
  const { host } = target;
  const plan = planInstall(target);
  const changes = plan.text !== target.text;
  if (changes) change(target, plan, `${summary(target, dryRun)} in ${path}`, dryRun);
  else headline(host, `already installed in ${path}`);
  const forTeam = target.words.includes(PROJECT_FLAG);
  detail(
    "Command",
    forTeam ? `${target.words.join(" ")}, from PATH, and nothing where that is missing` : target.command,
  );
  detail("Warning", versionWarning(host, target.version));
  detail("Warning", unreadableWarning(plan.text ?? "", host));
  if (forTeam) detail("Warning", ignoredWarning(path, process.env));
  if (forTeam && onPath("handback", process.env).length === 0) {
    detail("Warning", "handback is not on your PATH, so these hooks do nothing for you until it is.");
  }
  if (!forTeam && scope === "project") {
    detail(
      "Note",
      `these entries name a path on this machine, and stay because ${host.title} trusts them. For ones that a team can commit, uninstall them first.`,
    );
  }
  if (!dryRun) detail(changes ? "Step left" : "If not done yet", host.stepLeft(scope));
}

async function pluginWarning(name: string, scope: Scope): Promise<string | undefined> {
  const { health } = await hosts[name]!.health();
  const site = { env: process.env, root: projectRoot(process.cwd()), program: undefined, registrations: [] };
  const place = health.plugin?.(site);
  // A project's entries stand back for a plugin.
  return place && scope === "user"
    ? `handback's plugin is switched on too, in ${place}, so events can be handled twice. ` +
      `Disable the plugin, or run: handback uninstall --host ${name} --scope ${scope}`
    : undefined;
}

function summary({ host, ours, wanted }: Target, dryRun: boolean): string {
  if (host.ownFile) return dryRun ? "would write its plugin" : "wrote its plugin";
  const { missing, outdated, surplus } = compare(ours, wanted);
  const parts = [
    missing.length > 0 && `${dryRun ? "add" : "added"} ${count(missing.length, "hook")}`,
    outdated.length > 0 && `${dryRun ? "update" : "updated"} ${count(outdated.length, "hook")}`,
    surplus.length > 0 && `${dryRun ? "remove" : "removed"} ${count(surplus.length, "stray handback hook")}`,
  ].filter(Boolean).join(", ");
  return (dryRun ? "would " : "") + (parts || `${dryRun ? "add" : "added"} the keys that it requires`);
}

function noHostFound(all: readonly NamedHost[]): string {
  const places = all.map(([, host]) =>
    `  ${host.title}: no ${host.programs[0]} on PATH, no ${host.userDir(process.env)}`
  );
  const fix = `Install one, or name the hosts that you want: handback install ${
    all.map(([name]) => `--host ${name}`).join(" ")
  }`;
  return printable(["handback: found no host to install into.", ...places, fix].join("\n"));
}

function aboutModes(all: readonly NamedHost[]): string {
  const titles = (autoBlocks: boolean): string[] =>
    all.filter(([, host]) => host.autoBlocks === autoBlocks).map(([, host]) => host.title);
  const list = (names: string[]): string => new Intl.ListFormat("en").format(names);
  return `The default mode, "auto", blocks a stop in interactive ${list(titles(true))}; ` +
    "elsewhere it reminds the agent at the next prompt.\n" +
    `"mode": "block" enforces everywhere, at the risk that ${list(["headless runs", ...titles(false)])} ` +
    `keep only the last answer.\nSet it under "report" or "tests" in ${printable(userConfigFile())}`;
}
