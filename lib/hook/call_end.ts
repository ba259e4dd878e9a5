import { join } from "node:path";
import { type EventContext, isolatedAsync } from "../engine/context.ts";
import { toolFootprint } from "../engine/occurrence.ts";
import type { EventOf } from "../model/event.ts";
import type { Verdict } from "../model/verdict.ts";
import { lastNote, type Note, writeDown } from "./journal.ts";

/** The end of an ordinary call is only written down. */
export async function serveCallEnd(context: EventContext<EventOf<"tool-end">>, stateDir: string): Promise<Verdict> {
  const { call: { id, tool }, result } = context.event;
  const start = lastNote(context, stateDir, id);
  if (start && !start.needsStore && tool.kind !== "question" && !await mayShowSecrets(context, start)) {
    const signs = start.occurrence?.checks &&
      (await import("../features/proof/checks/signs.ts")).signsIn(result.output);
    const footprint = tool.kind === "edit"
      ? toolFootprint(context.files, tool, start.root)
      : start.occurrence?.footprint;
    if (writeDown(context, stateDir, start, { footprint, signs })) return {};
  }
  return (await import("./with_store.ts")).serveWithStore(context, stateDir);
}

/** The config is not loaded here, so a name that it ignores is weeded out by the engine. */
async function mayShowSecrets(context: EventContext<EventOf<"tool-end">>, { root, envFiles }: Note): Promise<boolean> {
  if (!envFiles) return false;
  const found = await isolatedAsync(context, "search for secrets", async () => {
    const { secretsShown } = await import("../engine/exposure.ts");
    return secretsShown(context, { root, files: envFiles.map((name) => join(root, name)), ignore: [] });
  });
  return Boolean(found?.length);
}
