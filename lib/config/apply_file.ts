import { isRecord } from "../base/is_record.ts";
import { oneLine } from "../base/printable.ts";
import { someOf } from "../base/wording.ts";
import type { Config, LoadedConfig } from "./config.ts";
import { readConfigFile, type ReadOptions } from "./read_file.ts";

const GUARD_STRICTNESS: readonly unknown[] = ["off", "observe", "block"];
const STOP_STRICTNESS: readonly unknown[] = ["off", "observe", "auto", "block"];
const CANNOT_FAIL = /^\s*(?:true|:|echo|printf|exit|ls|cat|pwd|cd|git|sleep)(?:\s[^&;|]*)?$/;
/** A project's file comes with a clone, so it may not loosen the guard or make us run anything. */
const USER_ONLY: readonly string[] = [
  "guard.writeRoots",
  "guard.disable",
  "guard.wrappers",
  "secrets.ignore",
  "checkpoints.enabled",
  "checkpoints.maxFileMB",
  "checkpoints.maxStoreMB",
  "checkpoints.days",
  "machines",
  "retention.days",
  "retention.logDays",
];
/** Lists that a project adds to. It replaces the others. */
const ADDED_TO: readonly string[] = ["tests.commands", "guard.rules", "guard.locks"];

export async function applyFile(
  loaded: LoadedConfig,
  file: string,
  scope: "user" | "project",
  options: ReadOptions,
): Promise<void> {
  const { text, values, warnings, doubtsRetention } = await readConfigFile(file, options);
  if (scope === "user") loaded.retentionInDoubt = doubtsRetention;
  if (scope === "project") loaded.project = { ...loaded.project, text };
  loaded.warnings.push(...warnings);

  const set = (target: object, name: string, key: string, value: unknown): void => {
    // A copy of the defaults in a project needs no warning, and must not empty the user's lists.
    if (scope === "project" && USER_ONLY.includes(key) && Array.isArray(value) && value.length === 0) return;
    if (scope === "project" && !projectMaySet(key, value, loaded.config)) {
      loaded.warnings.push(`${file}: a project may not set ${key} this way. Put it in your own config.`);
      return;
    }
    const narrowing = scope === "project" && narrowingOf(key, Reflect.get(target, name), value, loaded.config);
    if (narrowing) loaded.narrowed.push(narrowing);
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

function narrowingOf(key: string, own: unknown, value: unknown, { tests }: Config): string | undefined {
  if (key === "tests.mode" || key === "report.mode") {
    const isWeaker = STOP_STRICTNESS.indexOf(value) < STOP_STRICTNESS.indexOf(own);
    return isWeaker ? `${key} is "${value}" where yours is "${own}"` : undefined;
  }
  if (tests.mode === "off" || !Array.isArray(value) || !Array.isArray(own)) return undefined;
  const added: string[] = value.filter((one) => !own.includes(one));
  const names = (list: string[]): string => someOf(list.map((one) => `"${oneLine(one, 40)}"`));
  if (key === "tests.ignore" && added.length > 0) return `tests.ignore adds ${names(added)}`;
  const idle = key === "tests.commands" ? added.filter((command) => CANNOT_FAIL.test(command)) : [];
  return idle.length > 0 ? `tests.commands takes ${names(idle)} for a test run` : undefined;
}

function projectMaySet(key: string, value: unknown, current: Config): boolean {
  if (key === "secrets.mode") return value === current.secrets.mode;
  if (key === "notify") return typeof value === "string";
  if (key === "guard.mode") return GUARD_STRICTNESS.indexOf(value) >= GUARD_STRICTNESS.indexOf(current.guard.mode);
  return !USER_ONLY.includes(key);
}
