import { resolve } from "node:path";
import { subcommandOf } from "../../../shell/effect.ts";
import { type Call, type ShellEnv, texts } from "../../../shell/model.ts";

const MANAGERS: readonly string[] = ["lefthook.yml", ".lefthook.yml", ".pre-commit-config.yaml", "hk.pkl"];

/** The texts that may run before this commit or push: hook scripts, and the settings of hook managers. */
export function hooksOf(
  call: Call,
  shellEnv: ShellEnv,
): { dir: string; scripts: string[]; settings: string[] } | undefined {
  const verb = call.program === "git" && call.place === "local" ? subcommandOf(call)[0] : undefined;
  if ((verb !== "commit" && verb !== "push") || texts(call.args).includes("--no-verify")) return undefined;
  const dir = call.cwd && shellEnv.gitTopLevel(call.cwd);
  if (!dir) return undefined;
  const read = (path: string): string[] => [shellEnv.read(resolve(dir, path)) ?? []].flat();
  const configured = /^[ \t]*hooksPath ?= ?(.+)$/im.exec(read(".git/config")[0] ?? "")?.[1];
  const folders = new Set([configured ?? ".git/hooks", ".husky", ".githooks"]);
  return {
    dir,
    scripts: [...folders].flatMap((folder) => read(`${folder}/pre-${verb}`)),
    settings: MANAGERS.flatMap(read),
  };
}
