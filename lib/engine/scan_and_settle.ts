// Scans the files, stores what changed, and takes the results of test runs.
import { checkpointSettings } from "../config/config.ts";
import type { TestRecord } from "../features/proof/gate.ts";
import { unverified } from "../model/proof.ts";
import type { Session } from "../model/session.ts";
import type { Change } from "../model/workspace.ts";
import { changesAfterScan } from "../store/files.ts";
import { uncommittedEditsOf } from "../store/uncommitted_edits.ts";
import { type EventContext, isolated, isolatedAsync } from "./context.ts";
import type { SessionHandle } from "./session.ts";

export interface Settled {
  /** Since the turn began. */
  changes: Change[];
  /** For the agent, about a run that has just ended and told us nothing. */
  hint?: string;
  /** Undefined when the tests gate or the scan failed. */
  tests?: { gate: typeof import("../features/proof/gate.ts"); record: TestRecord };
}

/** `also` is a further change of the session, in the same update. A call is about to work in `trees`. */
export async function scanAndSettle(
  context: EventContext,
  handle: SessionHandle,
  also: (session: Session) => Session = (session) => session,
  trees?: readonly string[],
): Promise<Settled> {
  const { event, files, clock, adapter, now } = context;
  const { store, config, session: { root, proof } } = handle;
  // With no store, no scan could be compared with another.
  if (!handle.remembers) return (handle.update(also), { changes: [] });

  const thorough = event.kind === "prompt" || event.kind === "wake" || trees !== undefined;
  const enter = await isolatedAsync(
    context,
    "scan of the files",
    () => files.scan(store, handle.session, { clock, thorough, checkpoints: checkpointSettings(handle.loaded), trees }),
  );
  const loaded = await isolatedAsync(context, "tests gate", async () => {
    const gate = await import("../features/proof/gate.ts");
    // Most scans follow no run, and need no readers of output.
    const finished = proof.openRuns.length === 0 ? [] : (await import("../features/proof/finished.ts")).finishedRuns(
      proof,
      event,
      (run) => run.transcript ? adapter.resultOf?.(run.transcript, run.callId, run.taskId) : undefined,
    );
    const log = finished.length > 0 ? await handle.openLog() : undefined;
    return { gate, finished, log, project: await files.project(root, config.tests) };
  });

  let result: Settled = { changes: [] };
  handle.update((before) => {
    const entered = enter && isolated(context, "scan of the files", () => store.transaction(() => enter(before)));
    const scanned: Session = { ...before, workspace: entered?.workspace ?? before.workspace };
    const settled = entered && loaded && isolated(context, "tests gate", () =>
      store.transaction(() => {
        const runs = loaded.gate.settleRuns(store, scanned, entered.files, loaded.finished, loaded.project, now);
        loaded.log?.(...runs.settled.map((run) => loaded.gate.logNoteOn(run, scanned.workspace.trees[root]?.head)));
        return runs;
      }));
    const note = "handback failed while it checked the files. `handback doctor` has the error.";
    const session: Session = { ...scanned, proof: settled?.proof ?? unverified(scanned.proof, note) };
    const { key, turn: { firstScan } } = session;
    result = !settled ? { changes: changesAfterScan(store, key, firstScan) } : {
      changes: settled.evidence.changes.filter(({ scan }) => scan > firstScan),
      hint: config.tests.mode === "off" ? undefined : settled.hint,
      tests: {
        gate: loaded.gate,
        record: {
          session,
          evidence: settled.evidence,
          project: loaded.project,
          uncommitted: uncommittedEditsOf(store, key),
        },
      },
    };
    return also(session);
  });
  return result;
}
