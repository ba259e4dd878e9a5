import type { JSONPath } from "jsonc-parser";
import { findHooks } from "./find_hooks.ts";
import { waits } from "./wanted_hooks.ts";
import type { FoundHook, HostSettings, IsOurs, WantedHook } from "../lib/model/host_settings.ts";
import { isBare, nodeAt, pushItem, remove, setKey, withRoot } from "./json_edit.ts";
import { members } from "./json_tree.ts";

/** How our hooks in a file differ from the ones that `install` writes. */
export interface Difference {
  missing: WantedHook[];
  outdated: (FoundHook & WantedHook)[];
  /** Doubles, hooks behind a matcher, and hooks on events that we do not use. */
  surplus: FoundHook[];
}

export function compare(ours: readonly FoundHook[], wanted: readonly WantedHook[]): Difference {
  const kept = wanted.map(({ event, entry }) =>
    ours.find((hook) => hook.event === event && !hook.narrowed && waits(hook) === waits(entry))
  );
  return {
    missing: wanted.filter((_, at) => !kept[at]),
    outdated: kept.flatMap((hook, at) => hook ? { ...hook, ...wanted[at]! } : [])
      .filter(({ entry, fields }) => Object.entries(entry).some(([key, value]) => fields[key] !== value)),
    surplus: ours.filter((hook) => !kept.includes(hook)),
  };
}

export function ourHooks(text: string, host: HostSettings, isOurs: IsOurs): FoundHook[] {
  return findHooks(text, host).filter(({ command }) => isOurs(command));
}

/** Updates our hooks in place and appends the missing ones, so that no hook changes its position. */
export function withHooks(original: string, host: HostSettings, wanted: readonly WantedHook[], isOurs: IsOurs): string {
  const { missing, outdated, surplus } = compare(ourHooks(original, host, isOurs), wanted);
  let text = withRoot(original);
  for (const { entry, path } of outdated) {
    for (const [key, value] of Object.entries(entry)) text = setKey(text, path, key, value);
  }
  text = removeHooks(text, surplus);
  // An older host rejects the very name of an event that it does not know.
  for (const event of new Set(surplus.map(({ event }) => event))) {
    if (isBare(text, ["hooks", event]) && !missing.some((hook) => hook.event === event)) {
      text = remove(text, ["hooks", event]);
    }
  }
  for (const [key, value] of Object.entries({ ...host.required, hooks: {} })) {
    if (!nodeAt(text, [key])) text = setKey(text, [], key, value);
  }
  for (const { event, entry } of missing) {
    const item = host.layout === "flat" ? entry : { hooks: [entry] };
    const path = ["hooks", event];
    text = nodeAt(text, path) ? pushItem(text, path, item) : setKey(text, ["hooks"], event, [item]);
  }
  return text;
}

/** Removes our hooks, and what held only them, unless `before`, the file as it was without us, had it too. */
export function withoutHooks(installed: string, host: HostSettings, isOurs: IsOurs, before: string): string {
  const ours = ourHooks(installed, host, isOurs);
  if (ours.length === 0) return installed;
  let text = removeHooks(installed, ours);
  const holders: JSONPath[] = [...ours.map(({ event }) => ["hooks", event]), ["hooks"]];
  for (const path of holders) {
    if (isBare(text, path) && !nodeAt(before, path)) text = remove(text, path);
  }
  const left = members(nodeAt(text, [])).map(([key]) => key);
  const onlyOurKeys = left.every((key) => Object.hasOwn(host.required ?? {}, key) && !nodeAt(before, [key]));
  return onlyOurKeys ? left.reduce((rest, key) => remove(rest, [key]), text) : text;
}

/** Other people's hooks that stand at another position in `after`. */
export function movedHooks(before: string, after: string, host: HostSettings, isOurs: IsOurs): FoundHook[] {
  const theirs = (text: string): FoundHook[] => findHooks(text, host).filter(({ command }) => !isOurs(command));
  const old = theirs(before);
  return theirs(after).filter(({ path }, at) => path.join() !== old[at]?.path.join());
}

function removeHooks(text: string, hooks: readonly FoundHook[]): string {
  // Last first, so that the paths of the rest hold.
  return hooks.reduceRight((rest, { path }) => {
    const aloneInGroup = path.at(-2) === "hooks" && nodeAt(rest, path.slice(0, -1))!.children!.length === 1;
    return remove(rest, aloneInGroup ? path.slice(0, -2) : path);
  }, text);
}
