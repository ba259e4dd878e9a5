import type { Env } from "../../lib/base/paths.ts";
import { argumentsOf, type HostProcess, processWithId } from "../../lib/base/processes.ts";
import { lastTypedIn, type TerminalProgram, terminalPrograms } from "../../lib/base/terminal_programs.ts";
import type { Location } from "../../lib/model/adapter.ts";
import type { Event } from "../../lib/model/event.ts";
import { dataDir } from "./paths.ts";

/** The shared server of version 2 has the environment of the terminal that started it, and names no client. */
export function locate({ cwd }: Event, env: Env, known: HostProcess | undefined): Location {
  const [client, server] = [env.OPENCODE_PID, env.HANDBACK_OPENCODE_SERVER]
    .map((pid) => Number(pid) > 0 ? processWithId(Number(pid)) : undefined);
  if (client || !server) return { process: client, server, env };
  const terminal = env.HANDBACK_OPENCODE_MODE === "headless" ? undefined : lastTypedIn(terminals(env), known, cwd);
  return { process: terminal?.process, server, env: terminal?.env ?? {} };
}

/** The prompts of `opencode mini` look like those of a script. */
export function hasMiniIn(cwd: string, env: Env): boolean {
  return terminals(env).some((terminal) => terminal.cwd === cwd && argumentsOf(terminal.process).includes("mini"));
}

function terminals(env: Env): TerminalProgram[] {
  return terminalPrograms(/^\.?opencode/).filter((terminal) =>
    dataDir(terminal.env) === dataDir(env) && !/^(?:run|serve|api|acp)$/.test(argumentsOf(terminal.process)[1] ?? "")
  );
}
