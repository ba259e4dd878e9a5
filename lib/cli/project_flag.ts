import { projectRoot } from "../base/project_root.ts";
import type { Arguments, Flag } from "./command.ts";

export const projectFlag: Flag = { help: "Only this project: its name, or a folder in it such as .", value: "PROJECT" };

export function projectIn(args: Arguments): string | undefined {
  const given = args.value("project");
  return given !== undefined && /^\.\.?$|[\\/]/.test(given) ? projectRoot(given) : given;
}
