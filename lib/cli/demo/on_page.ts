import { board } from "../../app/board.ts";
import { poll } from "../../base/poll.ts";
import type { Arguments } from "../command.ts";
import { printError } from "../output.ts";
import { startServing } from "../serving.ts";
import { CAST } from "./cast.ts";
import { setStage } from "./stage.ts";

const LISTEN_MS = 1000;

/** Serves the page over scripted agents, until the process is ended. */
export async function serveDemo(args: Arguments): Promise<void> {
  const stage = setStage();
  process.on("exit", stage.remove);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
  const notesFor = async (id: string): Promise<string> =>
    (await stage.call(board, {})).find(({ session }) => session === id)?.queued.join("\n") ?? "";
  const futures: (() => Promise<void>)[] = [];
  for (const part of CAST) futures.push(await part(stage, (id) => poll(() => notesFor(id), Infinity, LISTEN_MS)));
  printError("Scripted agents, the real hook, a temp folder. None of their commands is executed.");
  try {
    await startServing(args, stage.env, [], 0);
    await Promise.all(futures.map((play) => play()));
  } finally {
    // The agents that wait would keep the process alive after a failure has been told.
    setTimeout(() => process.exit(), 0);
  }
}
