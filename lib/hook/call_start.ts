import { messageOf } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import { warningsFingerprint } from "../config/config.ts";
import type { EventContext } from "../engine/context.ts";
import { examine, type Examined } from "../engine/examine.ts";
import type { EventOf } from "../model/event.ts";
import { SIGNATURE, type Verdict } from "../model/verdict.ts";
import { lastNote, writeDown } from "./journal.ts";

type Context = EventContext<EventOf<"tool-start">>;

/** An ordinary call is judged and written down, and the store stays shut. */
export async function serveCallStart(context: Context, stateDir: string): Promise<Verdict> {
  const last = lastNote(context, stateDir);
  const examined = last && await examine(context, last.root, await context.files.config(last.root));
  const isKnown = examined && examined.loaded.project.stamp === last.config &&
    (context.event.agentId !== undefined || warningsFingerprint(examined.loaded) === last.warned);
  if (isKnown && !last.needsStore && isOrdinary(context, examined, last.alone === true)) {
    const { footprint, checks, reads, making, relay, job } = examined;
    if (writeDown(context, stateDir, last, { footprint, checks, reads, making, relay, job })) return {};
  }
  try {
    return await (await import("./with_store.ts")).serveWithStore(context, stateDir, examined);
  } catch (error) {
    context.internalErrors.add(`A call could not be recorded: ${messageOf(error)}.`);
    return await guardAlone(context, examined);
  }
}

function isOrdinary({ event }: Context, { run, status, guarded, footprint }: Examined, alone: boolean): boolean {
  if (run || status || event.call.tool.kind === "picker" || guarded?.needsSession) return false;
  // Another work tree may need its first checkpoint, and another agent may have uncommitted changes in an edited file.
  return !footprint || (footprint.trees.length === 1 && (footprint.kind !== "edit" || alone));
}

/** Whatever else has failed, harm is still stopped. */
async function guardAlone(context: Context, known: Examined | undefined): Promise<Verdict> {
  const { event, adapter, env, now, files } = context;
  const root = files.projectRoot(adapter.startDir?.(env) ?? event.cwd);
  const { guarded, loaded } = known ?? await examine(context, root, await files.config(root));
  const harms = loaded.config.guard.mode === "block" ? guarded?.harms() ?? [] : [];
  if (harms.length === 0) return {};
  const { decideHarm } = await import("../features/guard/decide.ts");
  const harmful = { event, harms, answer: "denied", canGrant: false, turn: 0, now } as const;
  const { reason } = decideHarm({ interceptions: [], openFolders: [] }, harmful).verdict.decision!;
  return { decision: { kind: "deny", reason: printable(SIGNATURE + reason) } };
}
