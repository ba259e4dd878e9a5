import { hosts } from "../../adapters/hosts.ts";
import type { Session } from "../../lib/model/session.ts";
import type { InternalError } from "../../lib/store/internal_errors.ts";
import { messageOf } from "../../lib/base/errors.ts";
import { onPath } from "../../lib/base/on_path.ts";
import type { Env } from "../../lib/base/paths.ts";
import { age, count, someOf } from "../../lib/base/wording.ts";
import type { HostSettings, NamedHost } from "../../lib/model/host_settings.ts";
import { compare } from "../merge.ts";
import { readTarget, settingsPath } from "../target.ts";
import { waits, wantedHooks } from "../wanted_hooks.ts";
import { unreadableWarning } from "../warnings.ts";
import {
  fail,
  type Finding,
  type HostHealth,
  ok,
  type Registration,
  type Site,
  warn,
} from "../../lib/model/host_health.ts";
import { probe } from "./probe.ts";
import { runProgram } from "../../lib/base/run_program.ts";

export interface History {
  sessions: Session[];
  faults: InternalError[];
  now: number;
}

export async function checkHost([name, host]: NamedHost, root: string, env: Env, history: History): Promise<Finding[]> {
  const { health } = await hosts[name]!.health();
  const [program] = host.programs.flatMap((candidate) => onPath(candidate, env));
  const { registrations, unreadable } = readRegistrations(name, host, root, env);
  const site: Site = { env, root, program, registrations };
  const plugin = health.plugin?.(site);
  const findings = [await versionCheck(host, health, site), ...unreadable];

  if (registrations.length === 0 && !plugin) {
    const missing = fail(
      "entries",
      `No hook of handback's is in ${settingsPath(host, "user", root, env)}.`,
      `handback install --host ${name}`,
    );
    return unreadable.length > 0 ? findings : [...findings, missing];
  }
  findings.push(...registrations.map((registration) => entriesCheck(name, registration)));
  if (plugin) findings.push(ok("entries", `The plugin is switched on in ${plugin}.`));
  if (registrations.length + (plugin ? 1 : 0) > 1) {
    const { scope } = registrations.at(-1)!;
    const places = [...registrations.map(({ path }) => path), ...plugin ? ["the plugin"] : []].join(" and ");
    findings.push(
      fail(
        "duplicates",
        `Events can be handled twice: the hooks are in ${places}.`,
        `handback uninstall --host ${name} --scope ${scope}`,
      ),
    );
  }

  // A project's file may have come with a clone, so only a command that we would write ourselves is run from it.
  const commands = new Map(
    registrations.flatMap(({ scope, target }) =>
      target.ours.filter(({ command }) => scope === "user" ? !waits({ command }) : command === target.command).map((
        { command },
      ) => [command, reinstall(name, scope)])
    ),
  );
  if (plugin) {
    commands.set(`handback hook ${name}`, "The plugin runs `handback` from PATH. Put the current binary there.");
  }
  for (const [command, fix] of commands) findings.push(...await probe(name, command, health, site, fix));

  return [
    ...findings,
    ...await health.obstacles(site),
    firedCheck(name, host, history),
    ...faultChecks((other) => other === name, history),
  ];
}

export function faultChecks(isAbout: (host: string) => boolean, { faults, now }: History): Finding[] {
  const own = faults.filter(({ host }) => isAbout(host));
  const last = own.at(-1);
  if (!last) return [];
  const detail = `${count(own.length, "hook fault")} in the last day. The latest, ${
    age(now - last.at)
  } ago: ${last.message}`;
  return [warn("faults", detail, "Mend what it names. All of them are in faults.jsonl in the state folder.")];
}

function reinstall(name: string, scope: Registration["scope"]): string {
  return `handback install --host ${name}${scope === "project" ? " --scope project" : ""}`;
}

function readRegistrations(
  name: string,
  host: HostSettings,
  root: string,
  env: Env,
): { registrations: Registration[]; unreadable: Finding[] } {
  const registrations: Registration[] = [];
  const unreadable: Finding[] = [];
  const seen = new Set<string>();
  for (const scope of ["user", "project"] as const) {
    const path = settingsPath(host, scope, root, env);
    try {
      const target = readTarget(name, host, path, env);
      // In the home folder both scopes are one file.
      if (seen.has(target.file)) continue;
      seen.add(target.file);
      if (target.ours.length > 0) registrations.push({ scope, path, target });
    } catch (error) {
      unreadable.push(
        fail(
          "entries",
          `${path} cannot be read: ${messageOf(error)}`,
          `Mend the file, then run: ${reinstall(name, scope)}`,
        ),
      );
    }
  }
  return { registrations, unreadable };
}

function entriesCheck(name: string, { scope, path, target }: Registration): Finding {
  const { host, ours, text } = target;
  const ignored = unreadableWarning(text ?? "", host);
  if (ignored) return fail("entries", `${path}: ${ignored}`, `Edit ${path} and take them out.`);
  // Whether another copy of the binary works is for the probe to say.
  const command = (scope === "user" && ours.find((hook) => !waits(hook))?.command) || target.command;
  const { missing, outdated, surplus } = compare(ours, wantedHooks(host, command));
  if (outdated.length + surplus.length === 0 && missing.length === 1 && waits(missing[0]!.entry)) {
    return warn("entries", `The hooks in ${path} work, but none waits for \`approve\`.`, reinstall(name, scope));
  }
  const events = (hooks: { event: string }[]): string => someOf([...new Set(hooks.map(({ event }) => event))]);
  const problems = [
    missing.length > 0 && `missing for ${events(missing)}`,
    outdated.length > 0 && `out of date for ${events(outdated)}`,
    surplus.length > 0 && `doubled or narrowed for ${events(surplus)}`,
  ].filter(Boolean);
  return problems.length > 0
    ? fail("entries", `In ${path} the hooks are ${problems.join(", and ")}.`, reinstall(name, scope))
    : ok("entries", `${count(ours.length, "hook")} in ${path}.`);
}

async function versionCheck(
  { title, programs }: HostSettings,
  { testedWith }: HostHealth,
  { program, env }: Site,
): Promise<Finding> {
  if (!program) {
    return warn(
      "host",
      `${programs[0]} is not on PATH, so its version is unknown.`,
      `If you use ${title} from a terminal, put it on PATH.`,
    );
  }
  const [found] = /\d+\.\d+\.\d+/.exec((await runProgram(program, ["--version"], env)).stdout) ?? [];
  if (!found) {
    return warn("host", `${program} did not print a version.`, `Check that \`${programs[0]} --version\` works.`);
  }
  if (!testedWith) {
    return ok("host", `${title} ${found}. handback follows its documentation, and was never run with it.`);
  }
  return found.localeCompare(testedWith, "en", { numeric: true }) < 0
    ? warn(
      "host",
      `${title} ${found} is older than ${testedWith}, the oldest that handback is tested with.`,
      `Upgrade ${title}.`,
    )
    : ok("host", `${title} ${found}.`);
}

function firedCheck(name: string, host: HostSettings, { sessions, now }: History): Finding {
  const latest = new Map<string, number>();
  for (const [event, at] of sessions.flatMap((session) => session.host === name ? Object.entries(session.fired) : [])) {
    latest.set(event, Math.max(at, latest.get(event) ?? 0));
  }
  if (latest.size === 0) {
    return warn(
      "fired",
      `No event has come from ${host.title} yet.`,
      `Next, ${host.stepLeft("user")} Then send a prompt.`,
    );
  }
  const never = Object.keys(host.entries("")).filter((event) => !latest.has(event));
  const seen = [...latest].map(([event, at]) => `${event} ${age(now - at)}`).join(", ");
  return ok("fired", `Last seen, ago: ${seen}.${never.length > 0 ? ` Not seen: ${never.join(", ")}.` : ""}`);
}
