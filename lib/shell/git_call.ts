import type { Call, Word } from "./model.ts";
import { type Options, readOptions } from "./options.ts";
import { changeDir } from "./paths.ts";

export interface GitCall {
  /** Empty for a call that only asks for help. */
  subcommand: string;
  /** The folder that git works in, after `-C` and `--work-tree`. */
  dir: string | undefined;
  /** The subcommand's own arguments. `valued` names its flags that take a value. */
  options(valued?: string): Options;
}

export function readGitCall({ args, cwd, env }: Call): GitCall {
  const global = readOptions(args, "-C -c --git-dir --work-tree --namespace --config-env", true);
  const [name, ...rest]: Word[] = global.operands;
  const moves = [
    ...global.values("-C").map(({ text }) => text),
    global.value("--work-tree")?.text ?? env.GIT_WORK_TREE ?? ".",
  ];
  return {
    subcommand: rest.some(({ text }) => text === "--help" || text === "-h") ? "" : name?.text ?? "",
    dir: moves.reduce<string | undefined>(changeDir, cwd),
    options: (valued) => readOptions(rest, valued),
  };
}
