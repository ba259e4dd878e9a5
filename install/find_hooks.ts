import { getNodePath, getNodeValue, type Node } from "jsonc-parser";
import type { FoundHook, HostSettings } from "../lib/model/host_settings.ts";
import { expectType, items, jsonTree, member, members } from "./json_tree.ts";

/** Every hook in a settings file, anyone's, in order. Throws a `SettingsError` where we could not add ours safely. */
export function findHooks(text: string, host: HostSettings): FoundHook[] {
  const hooks = member(jsonTree(text), "hooks");
  expectType(text, hooks, "object", `"hooks"`);
  const ourEvents = host.entries("");
  return members(hooks).flatMap(([event, list]) => {
    // Other keys are not ours to judge: some hosts keep switches among the events.
    if (Object.hasOwn(ourEvents, event)) checkShape(text, event, list);
    return items(list).flatMap((item) =>
      (host.layout === "flat" ? [item] : items(member(item, "hooks"))).map((hook) => describe(event, hook, item))
    );
  });
}

function checkShape(text: string, event: string, list: Node): void {
  expectType(text, list, "array", `"${event}"`);
  for (const item of items(list)) {
    expectType(text, item, "object", `each item of "${event}"`);
    const inner = member(item, "hooks");
    expectType(text, inner, "array", `"hooks" within "${event}"`);
    for (const hook of items(inner)) expectType(text, hook, "object", `each hook of "${event}"`);
  }
}

function describe(event: string, hook: Node, group: Node): FoundHook {
  const command: unknown = member(hook, "command")?.value;
  return {
    event,
    path: getNodePath(hook),
    command: typeof command === "string" ? command : "",
    fields: hook.type === "object" ? { ...getNodeValue(hook) } : {},
    narrowed: !["", "*", ".*"].includes(member(group, "matcher")?.value ?? ""),
  };
}
