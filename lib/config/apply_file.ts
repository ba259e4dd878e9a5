import { isRecord } from "../base/is_record.ts";
import type { Config } from "./config.ts";
import type { LoadedConfig } from "./load.ts";
import { readConfigFile } from "./read_file.ts";

const GUARD_STRICTNESS: readonly unknown[] = ["off", "observe", "block"];
/** A project's file comes with a clone, so it may not loosen the guard or make us run anything. */
const USER_ONLY: readonly string[] = [
  "guard.writeRoots",
  "guard.disable",
  "guard.wrappers",
  "retention.days",
  "retention.logDays",
];
/** Lists that a project adds to. It replaces the others. */
const ADDED_TO: readonly string[] = ["tests.commands", "guard.rules"];

export async function applyFile(loaded: LoadedConfig, file: string, scope: "user" | "project"): Promise<void> {
  const { values, warnings } = await readConfigFile(file);
  loaded.warnings.push(...warnings);

  const set = (target: object, name: string, key: string, value: unknown): void => {
    // A copy of the defaults in a project needs no warning, and must not empty the user's lists.
    if (scope === "project" && USER_ONLY.includes(key) && Array.isArray(value) && value.length === 0) return;
    if (scope === "project" && !projectMaySet(key, value, loaded.config)) {
      loaded.warnings.push(`${file}: a project may not set ${key} this way. Put it in your own config.`);
      return;
    }
    const added = ADDED_TO.includes(key) && [Reflect.get(target, name), value].flat();
    Reflect.set(target, name, added || value);
    loaded.sources[key] = file;
  };

  for (const [name, value] of Object.entries(values)) {
    const group: unknown = Reflect.get(loaded.config, name);
    if (name !== "notify" && isRecord(group) && isRecord(value)) {
      for (const [inner, innerValue] of Object.entries(value)) set(group, inner, `${name}.${inner}`, innerValue);
    } else if (group !== undefined) set(loaded.config, name, name, value);
  }
}

function projectMaySet(key: string, value: unknown, current: Config): boolean {
  if (key === "notify") return typeof value === "string";
  if (key === "guard.mode") return GUARD_STRICTNESS.indexOf(value) >= GUARD_STRICTNESS.indexOf(current.guard.mode);
  return !USER_ONLY.includes(key);
}
