// Keeps the windows in which each call may have written.
import { isWithin } from "../base/within.ts";
import type { Step } from "../model/occurrence.ts";
import type { Session } from "../model/session.ts";
import type { OpenCall } from "../model/turn.ts";
import type { WorkspaceState, WritingCall } from "../model/workspace.ts";
import { callStartedBy, dropCall, saveCall } from "../store/calls.ts";
import type { Store } from "../store/store.ts";
import { addUncommittedEdits } from "../store/uncommitted_edits.ts";

const MAX_TICK_MS = 50;
/** From a call's real end to the start of our hook. After a dialog it is kept short, since the user was just at work. */
const HOOK_DELAY_MS = { afterDialog: 50, usual: 500, longest: 1500 } as const;
/** A scan that another hook began this shortly before a prompt serves it too. */
const SAME_SCAN_MS = 1000;

/** `before` and `after` are the session around the turn's own record of the step. */
export function recordInWorkspace(store: Store, before: Session, after: Session, step: Step): WorkspaceState {
  const { event, at, deferred } = step;
  const { workspace } = before;
  const refused = event.kind === "interrupt" && event.refused
    ? before.calls.findLast(({ askedAt }) => askedAt !== undefined)
    : undefined;
  for (const open of before.calls.filter(({ writes }) => writes)) {
    const later = after.calls.find(({ started }) => started === open.started);
    const call = later !== open && callStartedBy(store, open.started);
    if (!call) continue;
    const next = later ? { ...call, ran: "maybe" as const } : open === refused ? undefined : ended(call, open, step);
    if (next) saveCall(store, next);
    else dropCall(store, call.started);
  }
  addNewCall(store, before, after, step);

  const isNewTurn = after.turn.number !== before.turn.number;
  const isPrompt = event.kind === "prompt" && !event.agentId;
  const wasScanned = !deferred && (workspace.scannedAt ?? 0) > at - SAME_SCAN_MS &&
    workspace.attributedThrough === workspace.scannedThrough;
  const startsAfresh = event.kind === "prompt" || event.kind === "session-start";
  return {
    ...workspace,
    ...isNewTurn && { commits: [], branches: undefined },
    ...isPrompt && !wasScanned && { noBaseline: true },
    ...step.timing === "clock-stepped" && !isNewTurn && { clockStepped: true },
    ...before.sequence === 0 && !startsAfresh && { blindSpot: { why: LOST_RECORD, turn: 0, scan: 1 } },
  };
}

const LOST_RECORD =
  "handback has no record of how this turn began: its store was removed, or it was installed meanwhile";

/** The call with its true window, or undefined if it never ran. */
function ended(call: WritingCall, open: OpenCall, { event, at, sequence, footprint }: Step): WritingCall | undefined {
  const closed: WritingCall = { ...call, ended: sequence, endedAt: at, ran: undefined };
  const wasAsked = open.askedAt !== undefined;
  if (event.kind !== "tool-end") {
    if (open.reportsEnd && (event.kind === "stop" || event.kind === "subagent-stop")) {
      // With no dialog, a rule may have refused it, or the hook at its end may have been killed.
      return wasAsked ? undefined : { ...closed, ran: "maybe" };
    }
    const wasCutOff = event.kind !== "stop" && event.kind !== "prompt" && !wasAsked && !open.overtaken;
    return wasCutOff ? closed : { ...closed, ran: "maybe" };
  }
  const { refused, durationMs, status } = event.result;
  if (refused) return undefined;
  const seen = { ...closed, versions: footprint?.versions };
  if (durationMs === undefined) {
    return wasAsked ? { ...seen, ran: status === "interrupted" ? "maybe" : "sometime" } : seen;
  }
  const startWith = (delay: number): number => Math.max(call.startedAt, Math.floor(at - durationMs - delay));
  const { afterDialog, usual, longest } = HOOK_DELAY_MS;
  return { ...seen, startedAt: startWith(wasAsked ? afterDialog : usual), earliest: startWith(longest) };
}

function addNewCall(store: Store, before: Session, after: Session, step: Step): void {
  const { event, at, sequence, footprint, fileTime = at } = step;
  if (event.kind !== "tool-start" && event.kind !== "tool-end") return;
  const { id, tool } = event.call;
  const call = { session: before.key, id, started: sequence };
  if (event.kind === "tool-start") {
    const open = after.calls.find(({ started, writes }) => started === sequence && writes);
    if (!open) return;
    // A hook can be over within one tick of the files' clock, and a write after it then seems to precede it.
    const startedAt = at - fileTime < MAX_TICK_MS ? Math.min(at, Math.floor(fileTime)) : at;
    const ran = open.askedAt === undefined ? undefined : "maybe";
    return saveCall(store, {
      ...footprint!,
      ...call,
      startedAt,
      ran,
      versions: undefined,
      versionsBefore: open.versions,
    });
  }

  if (event.result.status === "interrupted") return;
  const [open, end] = [before.calls.findLast(({ callId }) => callId === id), { ended: sequence, endedAt: at }];
  // An edit counts only if it worked, so it is stored at its end.
  if (footprint?.kind === "edit" && event.result.status !== "failed") {
    const { paths, trees, versionsBefore = open?.versions } = footprint;
    saveCall(store, { ...footprint, ...call, ...end, startedAt: at, versionsBefore });
    addUncommittedEdits(store, before.key, paths.filter((path) => trees.some((tree) => isWithin(path, tree))));
  } else if ((tool.kind === "shell" || tool.kind === "other") && !open && footprint) {
    // Its start was lost, so it may have run at any time since the last event.
    saveCall(store, { ...footprint, ...call, ...end, startedAt: Math.min(before.updatedAt, at), ran: "sometime" });
  }
}
