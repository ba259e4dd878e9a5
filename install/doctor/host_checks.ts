import { hosts } from "../../adapters/hosts.ts";
import type { Session } from "../../lib/model/session.ts";
import type { InternalError } from "../../lib/store/internal_errors.ts";
import { messageOf } from "../../lib/base/errors.ts";
import { onPath } from "../../lib/base/on_path.ts";
import type { Env } from "../../lib/base/paths.ts";
import { age, count } from "../../lib/base/wording.ts";
import type { HostSettings, NamedHost } from "../../lib/model/host_settings.ts";
import { firstFoundAt, hostVersions, isLaterMajor } from "../host_version.ts";
import { PROJECT_FLAG } from "../team_command.ts";
import { entriesCheck, reinstall } from "./entries_check.ts";
import { readTarget, settingsPath } from "../target.ts";
import { waits } from "../wanted_hooks.ts";
import { versionWarning } from "../warnings.ts";
import { fail, type Finding, ok, type Registration, type Site, warn } from "../../lib/model/host_health.ts";
import { sessionsSinceInstall } from "./missed_sessions.ts";
import { probe } from "./probe.ts";

const ON_PATH = "These hooks run `handback` from PATH. Put the current binary there.";
/** A host may write a prompt down a little after its hook has run. */
const SAME_MOMENT_MS = 2000;

export interface History {
  sessions: Session[];
  faults: InternalError[];
  now: number;
}

export async function checkHost([name, host]: NamedHost, root: string, env: Env, history: History): Promise<Finding[]> {
  const { health } = await hosts[name]!.health();
  const [program] = host.programs.flatMap((candidate) => onPath(candidate, env));
  const versions = await hostVersions(host, env);
  const [version, highest] = [versions[0], versions.at(-1)];
  const { registrations: all, unreadable } = readRegistrations([name, host], root, env, version);
  const plugin = health.plugin?.({ env, root, program, registrations: all });
  // A team's entries stand back wherever the user has hooks of their own.
  const idle = all.length > 1 || plugin ? all.filter(isForTeam) : [];
  const registrations = all.filter((registration) => !idle.includes(registration));
  const site: Site = { env, root, program, registrations };
  const findings = [
    isLaterMajor(highest, host.newest)
      ? newMajorCheck([name, host], highest!, env, history)
      : versionCheck(host, program, version),
    ...unreadable,
  ];

  if (registrations.length === 0 && !plugin) {
    const missing = fail(
      "entries",
      `No hook of handback's is in ${settingsPath(host, "user", root, env)}.`,
      `handback install --host ${name}`,
    );
    return unreadable.length > 0 ? findings : [...findings, missing];
  }
  findings.push(...all.map((registration) => entriesCheck(name, registration, highest)));
  if (plugin) findings.push(ok("entries", `The plugin is switched on in ${plugin}.`));
  if (registrations.length + (plugin ? 1 : 0) > 1) {
    const { scope } = registrations.at(-1)!;
    const places = [...registrations.map(({ path }) => path), ...plugin ? ["the plugin"] : []].join(" and ");
    findings.push(
      fail(
        "duplicates",
        `Events can be handled twice: the hooks are in ${places}.`,
        scope === "project" && !registrations.at(-1)!.target.host.afterMove
          ? reinstall(name, scope)
          : `handback uninstall --host ${name} --scope ${scope}`,
      ),
    );
  }

  // A project's file may have come with a clone, so only a command that we would write ourselves is run from it.
  const commands = new Map(
    registrations.flatMap(({ scope, target }) =>
      target.ours.filter(({ command }) =>
        scope === "user" ? !waits({ command }) : [target.command, target.ownCommand].includes(command)
      ).map(({ command }) => [command, command.includes(PROJECT_FLAG) ? ON_PATH : reinstall(name, scope)])
    ),
  );
  if (plugin) {
    commands.set(`handback hook ${name}`, ON_PATH);
  }
  for (const [command, fix] of commands) findings.push(...await probe(name, command, health, site, fix));

  return [
    ...findings,
    ...await health.obstacles(site),
    firedCheck(name, host, history, await sessionsSinceInstall(name, site, history.now)),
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

function isForTeam({ scope, target }: Registration): boolean {
  return scope === "project" && target.ours.every(({ command }) => command.includes(PROJECT_FLAG));
}

function readRegistrations(
  [name, host]: NamedHost,
  root: string,
  env: Env,
  version: string | undefined,
): { registrations: Registration[]; unreadable: Finding[] } {
  const registrations: Registration[] = [];
  const unreadable: Finding[] = [];
  const seen = new Set<string>();
  for (const scope of ["user", "project"] as const) {
    const path = settingsPath(host, scope, root, env);
    try {
      const target = readTarget([name, host], scope, path, env, version);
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

function versionCheck(host: HostSettings, program: string | undefined, version: string | undefined): Finding {
  const { title, programs, oldest } = host;
  if (!program) {
    return warn(
      "host",
      `${programs[0]} is not on PATH, so its version is unknown.`,
      `If you use ${title} from a terminal, put it on PATH.`,
    );
  }
  if (!version) {
    return warn("host", `${program} did not print a version.`, `Check that \`${programs[0]} --version\` works.`);
  }
  if (!oldest) return ok("host", `${title} ${version}. handback follows its documentation, and was never run with it.`);
  const tooOld = versionWarning(host, version);
  return tooOld ? fail("host", tooOld, `Upgrade ${title}.`) : ok("host", `${title} ${version}.`);
}

/** A new major version may have changed its hooks, and says nothing when it skips them. */
function newMajorCheck([name, host]: NamedHost, version: string, env: Env, { sessions, now }: History): Finding {
  const since = firstFoundAt(name, version, env, now);
  const untried = `handback has been run with ${host.title} up to ${host.newest}, and this is ${version}.`;
  const hasFired = sessions.some((session) =>
    session.host === name && Object.values(session.fired).some((at) => at > since)
  );
  return hasFired ? ok("host", `${untried} Events have come from it.`) : fail(
    "host",
    `${untried} No event is known to have come from it.`,
    "Send it a prompt, and run this again. If this stays, upgrade handback.",
  );
}

/** `started` are the times at which the host began its latest sessions. */
function firedCheck(name: string, host: HostSettings, { sessions, now }: History, started: number[]): Finding {
  const latest = new Map<string, number>();
  for (const [event, at] of sessions.flatMap((session) => session.host === name ? Object.entries(session.fired) : [])) {
    latest.set(event, Math.max(at, latest.get(event) ?? 0));
  }
  const missed = started.filter((at) => at > Math.max(0, ...latest.values()) + SAME_MOMENT_MS);
  if (missed.length > 0) {
    // Beside sessions that did reach us, one may have been started with its hooks switched off.
    return (missed.length === started.length ? fail : warn)(
      "fired",
      `${host.title} has run ${count(missed.length, "session")} since the install, the latest ${
        age(now - Math.max(...missed))
      } ago, and no event came. The hooks did not load.`,
      `Next, ${host.stepLeft("user")} Then send a prompt, and run this again.`,
    );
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
