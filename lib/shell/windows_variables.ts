import { type Call, type ShellEnv, UNKNOWN, UNSET } from "./model.ts";

/** An environment variable as Windows finds it: in any case, and with the standard ones always set. */
export function windowsVariable(name: string, { env, place }: Pick<Call, "env" | "place">, shellEnv: ShellEnv): string {
  const upper = name.toUpperCase();
  const own = Object.keys(env).findLast((key) => key.toUpperCase() === upper);
  if (own !== undefined) return env[own]!;
  if (place !== "local") return UNKNOWN;
  if (upper === "USERPROFILE" || upper === "HOME") return shellEnv.home;
  return shellEnv.variable(name) ?? shellEnv.variable(upper) ?? standard(upper, shellEnv);
}

function standard(name: string, shellEnv: ShellEnv): string {
  switch (name) {
    case "TEMP":
    case "TMP":
      return shellEnv.variable("TMPDIR") ?? "/tmp";
    case "APPDATA":
      return `${shellEnv.home}/AppData/Roaming`;
    case "LOCALAPPDATA":
      return `${shellEnv.home}/AppData/Local`;
    case "HOMEPATH":
      return shellEnv.home;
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
