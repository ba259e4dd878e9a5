// Keeps the windows in which each call may have written.
import { isWithin } from "../base/within.ts";
import type { Step } from "../model/occurrence.ts";
import type { Session } from "../model/session.ts";
import type { Footprint, WorkspaceState } from "../model/workspace.ts";
import { addCall, endCall } from "../store/calls.ts";
import type { Store } from "../store/store.ts";
import { addUncommittedEdits } from "../store/uncommitted_edits.ts";

const MAX_TICK_MS = 50;

/** `before` and `after` are the session around the turn's own record of the step. */
export function recordInWorkspace(store: Store, before: Session, after: Session, step: Step): WorkspaceState {
  const { event, at, sequence, footprint } = step;
  const { key, root, workspace } = before;
  for (const call of before.calls) {
    if (call.writes && !after.calls.includes(call)) endCall(store, call.started, sequence, at);
  }
  const open = (id: string, startedAt: number, what: Footprint): void =>
    addCall(store, sequence, { session: key, id, startedAt }, what);

  if (event.kind === "tool-start" && after.calls.some((call) => call.started === sequence && call.writes)) {
    // A hook can be over within one tick of the files' clock, and a write after it then seems to precede it.
    const { fileTime = at } = step;
    open(event.call.id, at - fileTime < MAX_TICK_MS ? Math.min(at, Math.floor(fileTime)) : at, footprint!);
  }
  if (event.kind === "tool-end" && event.result.status !== "interrupted") {
    const { id, tool } = event.call;
    // An edit counts only if it worked, so it is stored at its end.
    if (footprint?.kind === "edit" && event.result.status !== "failed") {
      open(id, at, { ...footprint, versionsBefore: before.calls.findLast(({ callId }) => callId === id)?.versions });
      addUncommittedEdits(
        store,
        key,
        footprint.paths.filter((path) => footprint.trees.some((tree) => isWithin(path, tree))),
      );
    } else if ((tool.kind === "shell" || tool.kind === "other") && !before.calls.some(({ callId }) => callId === id)) {
      // Its start was lost, so it may have run at any time since the last event.
      open(id, Math.min(before.updatedAt, at), footprint ?? { kind: "shell", trees: [root], paths: [] });
    }
    endCall(store, sequence, sequence, at);
  }

  const isNewTurn = after.turn.number !== before.turn.number;
  const startsAfresh = event.kind === "prompt" || event.kind === "session-start";
  return {
    ...workspace,
    ...isNewTurn && { commits: [] },
    ...event.kind === "prompt" && !event.agentId && !step.deferred && { news: undefined },
    ...step.timing === "clock-stepped" && !isNewTurn && { clockStepped: true },
    ...before.sequence === 0 && !startsAfresh && { blindSpot: { why: LOST_RECORD, turn: 0, scan: 1 } },
  };
}

const LOST_RECORD =
  "handback has no record of how this turn began: its store was removed, or it was installed meanwhile";
