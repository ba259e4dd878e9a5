import { messageOf } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import { projectRoot } from "../base/project_root.ts";
import { loadConfig, type LoadedConfig } from "../config/load.ts";
import type { EventOf } from "../model/event.ts";
import { SIGNATURE, type Verdict } from "../model/verdict.ts";
import { appendToJournal, lastLineOf } from "../store/journal.ts";
import { type HookContext, isolatedAsync } from "./context.ts";
import type { Guarded } from "./guard_call.ts";
import { inspectCall, type Inspection } from "./inspect_call.ts";
import { occurrenceOf, withoutTexts } from "./occurrence.ts";

type Context = HookContext<EventOf<"tool-start">>;

/** All that is known of a call before the store is opened. */
export interface Examined extends Inspection {
  root: string;
  loaded: LoadedConfig;
  /** Undefined for a call that the guard need not judge. */
  guarded?: Guarded;
}

/** An ordinary call is judged and written down, and the store stays shut. */
export async function onToolStart(context: Context): Promise<Verdict> {
  const { stateDir, host, event: { sessionId: session, call } } = context;
  const recent = lastLineOf(stateDir, host, session);
  const examined = recent && await examine(context, recent.root, await loadConfig(recent.root, context.env));
  const isPinned = examined?.loaded.project.stamp === recent?.config;
  if (examined && isPinned && !recent.needsStore && isOrdinary(context, examined, recent.alone === true)) {
    const { root, alone, config, copies } = recent;
    const { footprint, checks, reads, relay } = examined;
    const occurrence = withoutTexts(occurrenceOf(context, { footprint, checks, reads, relay }, copies));
    if (appendToJournal(stateDir, { host, session, call: call.id, root, alone, config, copies, occurrence })) {
      return {};
    }
  }
  try {
    return await (await import("./admit_call.ts")).admitCall(context, examined);
  } catch (error) {
    context.internalErrors.add(`A call could not be recorded: ${messageOf(error)}.`);
    return await guardAlone(context, examined);
  }
}

/** Whatever else has failed, harm is still stopped. */
async function guardAlone(context: Context, known: Examined | undefined): Promise<Verdict> {
  const { event, adapter, env, now } = context;
  const root = projectRoot(adapter.startDir?.(env) ?? event.cwd);
  const { guarded, loaded } = known ?? await examine(context, root, await loadConfig(root, env));
  const harms = loaded.config.guard.mode === "block" ? guarded?.harms() ?? [] : [];
  if (harms.length === 0) return {};
  const { decideHarm } = await import("../features/guard/decide.ts");
  const harmful = { event, harms, answer: "denied", canGrant: false, turn: 0, now } as const;
  const { reason } = decideHarm({ interceptions: [], openFolders: [] }, harmful).verdict.decision!;
  return { decision: { kind: "deny", reason: printable(SIGNATURE + reason) } };
}

export async function examine(context: Context, root: string, loaded: LoadedConfig): Promise<Examined> {
  const { tool } = context.event.call;
  const { guard } = loaded.config;
  const inspection = await inspectCall(context, root, loaded.config);
  const mayHarm = tool.kind === "shell"
    ? guard.rules.length > 0 || !inspection.onlyReads
    : tool.kind === "other"
    ? tool.command ?? tool.edit
    : tool.kind === "edit" || inspection.relay;
  const guarded = mayHarm && guard.mode !== "off"
    ? await isolatedAsync(
      context,
      "guard",
      async () => (await import("./guard_call.ts")).guardCall(context, inspection, root, guard),
    )
    : undefined;
  return { ...inspection, root, loaded, guarded };
}

function isOrdinary(
  { event: { call } }: Context,
  { run, status, guarded, footprint }: Examined,
  alone: boolean,
): boolean {
  if (run || status || call.tool.kind === "picker" || guarded?.needsSession) return false;
  // Another work tree may need its first checkpoint, and another agent may have uncommitted changes in an edited file.
  return !footprint || (footprint.trees.length === 1 && (footprint.kind !== "edit" || alone));
}
