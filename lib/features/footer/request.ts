import { type Script, shown } from "../../shell/model.ts";
import { readOptions } from "../../shell/options.ts";

/** Set when the command runs `handback status`. */
export function statusRequestIn({ calls }: Script): { task?: string } | undefined {
  // Run from source, the program is `deno run … main.ts`.
  const call = calls.find(({ program, path, args }) =>
    args.some(({ text }) => text === "status") &&
    (program.startsWith("handback") || (path === process.execPath && args[0]?.text === "status") ||
      args.some(({ text }) => text === process.argv[1]))
  );
  const task = call && readOptions(call.args, "--task").value("--task")?.text;
  return call && { task: task && shown(task) };
}
