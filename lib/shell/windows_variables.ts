import { type Call, UNKNOWN, UNSET, type World } from "./model.ts";

/** An environment variable as Windows finds it: in any case, and with the standard ones always set. */
export function windowsVariable(name: string, { env, place }: Pick<Call, "env" | "place">, world: World): string {
  const upper = name.toUpperCase();
  const own = Object.keys(env).findLast((key) => key.toUpperCase() === upper);
  if (own !== undefined) return env[own]!;
  if (place !== "local") return UNKNOWN;
  if (upper === "USERPROFILE" || upper === "HOME") return world.home;
  return world.variable(name) ?? world.variable(upper) ?? standard(upper, world);
}

function standard(name: string, world: World): string {
  switch (name) {
    case "TEMP":
    case "TMP":
      return world.variable("TMPDIR") ?? "/tmp";
    case "APPDATA":
      return `${world.home}/AppData/Roaming`;
    case "LOCALAPPDATA":
      return `${world.home}/AppData/Local`;
    case "HOMEPATH":
      return world.home;
    case "SYSTEMDRIVE":
      return "C:";
    case "SYSTEMROOT":
    case "WINDIR":
      return "C:/Windows";
    case "PROGRAMFILES":
    case "PROGRAMFILES(X86)":
      return "C:/Program Files";
    case "PROGRAMDATA":
      return "C:/ProgramData";
    default:
      return UNSET;
  }
}
