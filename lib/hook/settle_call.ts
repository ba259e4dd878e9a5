import type { EventOf } from "../model/event.ts";
import type { Verdict } from "../model/verdict.ts";
import { type HookContext, isolatedAsync } from "./context.ts";
import { inspectCall } from "./inspect_call.ts";
import type { Reply } from "./reply.ts";
import { type SessionHandle, withSession } from "./with_session.ts";

type Context = HookContext<EventOf<"tool-end">>;

/** The end of a test run, a question or a call that the guard asked about, or of one whose start is not in the journal. */
export function settleCall(context: Context): Promise<Verdict> {
  return withSession(context, async (handle): Promise<Reply> => {
    const { call, result } = context.event;
    const { config, store, session: { root, calls, proof } } = handle;
    const isRun = proof.openRuns.some(({ callId }) => callId === call.id);
    const isKnown = isRun || calls.some(({ callId }) => callId === call.id);
    const { footprint, plan } = call.tool.kind === "shell" && isKnown ? {} : await inspectCall(context, root, config);

    // A run whose start was lost is taken to have run on the files as they are. With no store, its start may be known.
    const run = store.durable ? plan : undefined;
    const before = handle.session;
    const after = handle.update((session) => handle.record(session, { footprint, run }));
    if (call.tool.kind === "question") {
      const alerts = import("../features/attention/alerts.ts");
      return { alert: await isolatedAsync(context, "board", async () => (await alerts).alertOnChange(before, after)) };
    }
    const seen = isRun || run ? await (await import("./witness.ts")).witness(context, handle) : undefined;
    if (result.status !== "interrupted") await isolatedAsync(context, "guard", () => noteConsent(context, handle));
    return { toAgent: [seen?.hint, await isolatedAsync(context, "report gate", () => noteOnCard(context, handle))] };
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
