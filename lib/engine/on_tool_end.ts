import type { EventOf } from "../model/event.ts";
import type { OpenCall } from "../model/turn.ts";
import type { Footprint, Version } from "../model/workspace.ts";
import { callStartedBy } from "../store/calls.ts";
import { type EventContext, isolatedAsync } from "./context.ts";
import { inspectCall } from "./inspect_call.ts";
import type { Inspection } from "./inspection.ts";
import type { Reply } from "./reply.ts";
import type { SessionHandle } from "./session.ts";

type Context = EventContext<EventOf<"tool-end">>;

export async function onToolEnd(context: Context, handle: SessionHandle): Promise<Reply> {
  const { call, result } = context.event;
  const { config, store, session: { root, calls, proof } } = handle;
  const isRun = proof.openRuns.some(({ callId }) => callId === call.id);
  const open = calls.findLast(({ callId }) => callId === call.id);
  // What a command names may be another file once it has run, so its start's footprint holds.
  const { footprint: known, plan }: Inspection = call.tool.kind !== "edit" && (isRun || open)
    ? { footprint: open && callStartedBy(store, open.started) }
    : await inspectCall(context, root, config);
  const footprint = known && { ...known, versionsBefore: await foundAfterDialog(context, handle, known, open) };

  // A run whose start was lost is taken to have run on the files as they are. With no store, its start may be known.
  const run = handle.remembers ? plan : undefined;
  const before = handle.session;
  const after = handle.update((session) => handle.record(session, { footprint, run }));
  if (call.tool.kind === "question") {
    const alerts = import("../features/attention/alerts.ts");
    return { alert: await isolatedAsync(context, "board", async () => (await alerts).alertOnChange(before, after)) };
  }
  const seen = isRun || run ? await (await import("./scan_and_settle.ts")).scanAndSettle(context, handle) : undefined;
  if (result.status !== "interrupted") await isolatedAsync(context, "guard", () => noteConsent(context, handle));
  return { toAgent: [seen?.hint, await isolatedAsync(context, "report gate", () => noteOnCard(context, handle))] };
}

/** The user may have saved a file while the edit of it waited for them. */
async function foundAfterDialog(
  context: Context,
  { store }: SessionHandle,
  { paths }: Footprint,
  { askedAt, versions }: Partial<OpenCall> = {},
): Promise<Version[] | undefined> {
  const { tool } = context.event.call;
  if (tool.kind !== "edit" || askedAt === undefined || !tool.swaps) return undefined;
  return await isolatedAsync(context, "workspace", async () => {
    const { versionFound } = await import("../workspace/swaps.ts");
    return versions?.map((copied, index) => {
      const swaps = tool.swaps!.filter(({ path }) => path === tool.paths[index]);
      return versionFound(paths[index]!, copied, swaps, askedAt, store.dir);
    });
  });
}

/** The call ran, so if the host asked about it, the user said yes. */
async function noteConsent({ event: { call } }: Context, handle: SessionHandle): Promise<void> {
  if (!handle.session.guard.interceptions.some(({ callId }) => callId === call.id)) return;
  const { grantInHost } = await import("../features/guard/grants.ts");
  const log = await handle.openLog();
  handle.update((session) => {
    const granted = grantInHost(session.guard, call.id);
    if (granted) log(granted.note);
    return granted ? { ...session, guard: granted.guard } : session;
  });
}

/** The user never answers twice, so what is wrong with an answered card is only a note for the next. */
async function noteOnCard(
  { event: { call, result, agentId } }: Context,
  { config }: SessionHandle,
): Promise<string | undefined> {
  if (call.tool.kind !== "picker" || result.status !== "ok" || agentId) return undefined;
  const findings = (await import("../features/report/gate.ts")).checkCard(call.tool.questions, config.report);
  const list = findings.map(({ message }) => message).join(" ");
  return findings.length > 0 ? `Do not ask again. For your next card: ${list}` : undefined;
}
