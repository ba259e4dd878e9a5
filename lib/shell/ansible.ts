import type { Call } from "./model.ts";
import { readOptions } from "./options.ts";

/** The shell text that an ad hoc `ansible` task amounts to on its hosts. */
export function ansibleText({ program, args }: Call): string | undefined {
  if (program !== "ansible") return undefined;
  const options = readOptions(
    args,
    "-m --module-name -a --args -i --inventory -u --user -e --extra-vars -l --limit -f",
  );
  const task = options.value("-a", "--args")?.text;
  if (task === undefined || options.has("-C", "--check", "--list-hosts")) return undefined;
  const module = options.value("-m", "--module-name")?.text.split(".").at(-1) ?? "command";
  if (["command", "shell", "raw"].includes(module)) return task;
  const name = /\b(?:path|dest|name|db)=(\S+)/.exec(task)?.[1];
  if (name === undefined || !/\bstate=["']?absent\b/.test(task)) return undefined;
  if (module === "file") return `rm -r -- ${name}`;
  return module.endsWith("_db") ? `dropdb ${name}` : undefined;
}
