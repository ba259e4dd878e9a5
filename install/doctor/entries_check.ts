import { count, someOf } from "../../lib/base/wording.ts";
import { fail, type Finding, ok, type Registration, warn } from "../../lib/model/host_health.ts";
import { isLaterMajor, isOlder } from "../host_version.ts";
import { compare } from "../merge.ts";
import { planInstall } from "../plan.ts";
import { waits } from "../wanted_hooks.ts";
import { unreadableWarning } from "../warnings.ts";

export function reinstall(name: string, scope: Registration["scope"]): string {
  return `handback install --host ${name}${scope === "project" ? " --scope project" : ""}`;
}

/** Whether a file's hooks are those that `install` would write. Whether their command works is for the probe to say. */
export function entriesCheck(
  name: string,
  { scope, path, target }: Registration,
  highest: string | undefined,
): Finding {
  const { host, ours, text, wanted, version } = target;
  const fix = reinstall(name, scope);
  if (host.ownFile) {
    const isCurrent = planInstall(target).text === text?.replaceAll("\r\n", "\n");
    if (isCurrent) return ok("entries", `The plugin is ${path}.`);
    // An earlier plugin may not load at all in a later major version.
    return (isLaterMajor(highest, host.oldest) ? fail : warn)(
      "entries",
      `${path} is not what this binary writes.`,
      fix,
    );
  }
  const ignored = unreadableWarning(text ?? "", host);
  if (ignored) return fail("entries", `${path}: ${ignored}`, `Edit ${path} and take them out.`);
  const events = (hooks: { event: string }[]): string => someOf([...new Set(hooks.map(({ event }) => event))]);
  const unknown = ours.filter(({ event }) => isOlder(version, host.eventsSince?.[event]));
  if (unknown.length > 0) {
    const detail = `${host.title} ${version} does not know ${
      events(unknown)
    }, and warns about ${path} or skips all of it.`;
    return fail("entries", detail, fix);
  }

  const difference = compare(ours, wanted);
  const isOptional = (hook: { event: string; entry?: { command: string } }): boolean =>
    isOlder(host.oldest, host.eventsSince?.[hook.event]) || (hook.entry !== undefined && waits(hook.entry));
  const missing = difference.missing.filter((hook) => !isOptional(hook));
  const surplus = difference.surplus.filter((hook) => !isOptional(hook));
  const outdated = difference.outdated.filter(({ entry, fields }) =>
    Object.entries(entry).some(([key, value]) => key !== "command" && fields[key] !== value)
  );
  const commands = new Set(ours.filter((hook) => !waits(hook)).map(({ command }) => command));
  const problems = [
    missing.length > 0 && `missing for ${events(missing)}`,
    outdated.length > 0 && `out of date for ${events(outdated)}`,
    surplus.length > 0 && `doubled or narrowed for ${events(surplus)}`,
    commands.size > 1 && "run by different commands",
  ].filter(Boolean);
  if (problems.length > 0) return fail("entries", `In ${path} the hooks are ${problems.join(", and ")}.`, fix);
  if (scope === "project" && difference.outdated.length > 0) {
    const report = commands.has(target.ownCommand) ? warn : fail;
    return report("entries", `In ${path} the hooks are out of date: they name a path on one machine.`, fix);
  }
  return difference.missing.length > 0
    ? warn("entries", `The hooks in ${path} work, and this version has more, for ${events(difference.missing)}.`, fix)
    : ok("entries", `${count(ours.length, "hook")} in ${path}.`);
}
