// Scans the files, stores what changed, and takes the results of test runs.
import type { TestRecord } from "../features/proof/gate.ts";
import { unverified } from "../model/proof.ts";
import type { Session } from "../model/session.ts";
import type { Change, OwnFile } from "../model/workspace.ts";
import { changesAfterScan, loadOwnFiles } from "../store/files.ts";
import { uncommittedEditsOf } from "../store/uncommitted_edits.ts";
import { enterScan } from "../workspace/enter_scan.ts";
import { type Scan, scanWorkspace } from "../workspace/scan.ts";
import { type HookContext, isolated, isolatedAsync } from "./context.ts";
import type { SessionHandle } from "./with_session.ts";

export interface Witnessed {
  /** Since the turn began. */
  changes: Change[];
  /** For the agent, about a run that has just ended and told us nothing. */
  hint?: string;
  /** Undefined when the tests gate or the scan failed. */
  tests?: { gate: typeof import("../features/proof/gate.ts"); record: TestRecord };
}

/** `also` is a further change of the session, in the same update. A call is about to work in `trees`. */
export async function witness(
  context: HookContext,
  handle: SessionHandle,
  also: (session: Session) => Session = (session) => session,
  trees?: readonly string[],
): Promise<Witnessed> {
  const { event, env, clock, adapter, now } = context;
  const { store, config, session: { root, proof } } = handle;
  // With no store, no scan could be compared with another.
  if (!store.durable) return (handle.update(also), { changes: [] });

  const scanOf = (session: Session): Scan =>
    scanWorkspace(store, session, {
      env,
      clock,
      thorough: event.kind === "prompt" || event.kind === "wake" || trees !== undefined,
      checkpoints: config.checkpoints,
      trees,
    });
  const scan = isolated(context, "scan of the files", () => scanOf(handle.session));
  const loaded = await isolatedAsync(context, "tests gate", async () => {
    const gate = await import("../features/proof/gate.ts");
    // Most scans follow no run, and need no readers of output.
    const finished = proof.openRuns.length === 0 ? [] : (await import("../features/proof/finished.ts")).finishedRuns(
      proof,
      event,
      (run) => run.transcript ? adapter.resultOf?.(run.transcript, run.callId, run.taskId) : undefined,
    );
    const log = finished.length > 0 ? await handle.openLog() : undefined;
    return { gate, finished, log, project: await gate.readProject(root, config.tests, env) };
  });

  /** Another hook of this session may have scanned meanwhile. If it began no earlier than ours, its scan will do. */
  function enter(session: Session, early: Scan): { workspace: Session["workspace"]; files: Map<string, OwnFile> } {
    const { workspace } = session;
    if (workspace.scans !== early.after && workspace.scannedThrough >= early.through) {
      return { workspace, files: loadOwnFiles(store, session.key) };
    }
    const latest = workspace.scans === early.after ? early : scanOf(session);
    return { workspace: enterScan(store, session, latest), files: latest.ownFiles };
  }

  let witnessed: Witnessed = { changes: [] };
  handle.update((before) => {
    const entered = scan && isolated(context, "scan of the files", () => store.transaction(() => enter(before, scan)));
    const scanned: Session = { ...before, workspace: entered?.workspace ?? before.workspace };
    const settled = entered && loaded && isolated(context, "tests gate", () =>
      store.transaction(() => {
        const result = loaded.gate.settleRuns(store, scanned, entered.files, loaded.finished, loaded.project, now);
        loaded.log?.(...result.settled.map((run) => loaded.gate.logNoteOn(run, scanned.workspace.trees[root]?.head)));
        return result;
      }));
    const note = "handback failed while it checked the files. `handback doctor` has the error.";
    const session: Session = { ...scanned, proof: settled?.proof ?? unverified(scanned.proof, note) };
    const { key, turn: { firstScan } } = session;
    witnessed = !settled ? { changes: changesAfterScan(store, key, firstScan) } : {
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
  return witnessed;
}
