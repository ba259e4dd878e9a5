import { once } from "../base/memo.ts";
import { oneLine } from "../base/printable.ts";
import { mapStrings } from "../base/secret_values.ts";
import { displayPath } from "../base/within.ts";
import { count, someOf } from "../base/wording.ts";
import type { GuardFinding } from "../features/guard/rule.ts";
import { belongsToProject } from "../git/worktrees.ts";
import type { EventOf } from "../model/event.ts";
import { fileMark } from "../model/guard.ts";
import { needsBaseline, type Session } from "../model/session.ts";
import type { Verdict } from "../model/verdict.ts";
import { listedSessions } from "../store/sessions.ts";
import { isLive } from "../turn/liveness.ts";
import { changesAfter, ownNetChanges } from "../workspace/changes.ts";
import { type EventContext, isolated, isolatedAsync } from "./context.ts";
import { enforcement } from "./enforcement.ts";
import { examine, type Examined } from "./examine.ts";
import type { Reply } from "./reply.ts";
import type { SessionHandle } from "./session.ts";
import type { Settled } from "./scan_and_settle.ts";

type Context = EventContext<EventOf<"tool-start">>;

export async function onToolStart(
  context: Context,
  handle: SessionHandle,
  early: Examined | undefined,
): Promise<Reply> {
  const { tool } = context.event.call;
  const before = handle.session;
  const call = early?.loaded === handle.loaded ? early : await examine(context, before.root, handle.loaded);
  const { footprint, plan, checks, reads, making, relay, status } = call;

  // Check and decide. The guard comes first, and depends on no other feature.
  const harms = await isolatedAsync(context, "guard", () => harmsOf(context, handle, call)) ??
    call.guarded?.harms() ?? [];
  const { decision, toUser } = harms.length > 0
    ? await intercept(context, handle, mapStrings(harms, handle.hide))
    : await isolatedAsync(context, "report gate", () => checkCard(context, handle)) ?? {};
  const denied = decision?.kind === "deny";
  const recordStart = (session: Session): Session =>
    handle.record(session, {
      footprint,
      run: plan && mapStrings(plan, handle.hide),
      checks,
      reads,
      making,
      relay,
      job: call.job,
      denied,
      asked: decision?.kind === "ask",
    });
  if (denied) return (handle.update(recordStart), { decision, toUser: [toUser] });

  // Scan, so that a run is known to come after every change so far, and a card or the footer is up to date.
  // A checkpoint is also taken before a call that discards work, or is the first in another work tree.
  const newTrees =
    footprint?.trees.filter((tree) =>
      handle.isLive && tree !== before.root && !before.workspace.trees[tree] && belongsToProject(tree, before.root)
    ) ?? [];
  const discards = call.guarded?.discards === true;
  const needsCheckpoint = handle.config.checkpoints.enabled &&
    (discards || newTrees.length > 0 || (footprint !== undefined && needsBaseline(before)));
  const seen = needsCheckpoint || plan || status || tool.kind === "picker"
    ? await (await import("./scan_and_settle.ts")).scanAndSettle(
      context,
      handle,
      recordStart,
      needsCheckpoint ? newTrees : undefined,
    )
    : undefined;
  if (!seen) {
    handle.update(recordStart);
  }

  const toAgent = [
    seen && isolated(context, "tests gate", () => adviceOnTests(context, handle, call, before, seen)),
    ...await isolatedAsync(context, "board", () => warnOfSharedFiles(context, handle, call)) ?? [],
  ];
  if (status) await isolatedAsync(context, "footer", () => prepareFooter(context, handle, status.task));
  const isCard = tool.kind === "picker";
  return {
    decision,
    toAgent,
    cardNote: isCard ? noteForCard(handle, seen!) : undefined,
    alert: isCard
      ? await isolatedAsync(
        context,
        "board",
        async () => (await import("../features/attention/alerts.ts")).alertOnChange(before, handle.session),
      )
      : undefined,
    endNeedsStore: plan !== undefined || checks !== undefined || isCard || decision !== undefined ||
      (footprint?.kind !== "edit" && Boolean(footprint?.paths.length)),
  };
}

async function harmsOf(
  { adapter, now, files }: Context,
  { store, session }: SessionHandle,
  { guarded }: Examined,
): Promise<GuardFinding[]> {
  if (!guarded?.needsSession) return [];
  const { guard, transcript } = session;
  return guarded.harms({
    openFolders: once(() => [...guard.openFolders, ...transcript ? adapter.addedDirs?.(transcript) ?? [] : []]),
    ...await files.ownership(store, session, now),
    toRestore: () => guard.toRestore ?? [],
    hasSeen: (path) => guard.seen?.includes(fileMark(path)) === true,
    hasMade: (mark) =>
      guard.made?.includes(mark) ||
      (guard.making ?? []).some(({ callId, made }) =>
        made.includes(mark) && transcript && adapter.resultOf?.(transcript, callId, undefined)?.status === "ok"
      ),
    agentPanes: () => listedSessions(store, now).flatMap((one) => isLive(one, now) && one.attention.tmux || []),
  });
}

async function intercept(
  { event, now, capabilities, files }: Context,
  handle: SessionHandle,
  harms: GuardFinding[],
): Promise<Verdict> {
  const { decideHarm } = await import("../features/guard/decide.ts");
  const answer = handle.config.guard.mode === "observe"
    ? "observed"
    : capabilities().canAsk && !harms[0]!.isAgentsToMend
    ? "asked"
    : "denied";
  const { call: { tool }, cwd } = event;
  const { shownCommand } = await import("./shown_request.ts");
  const command = answer === "denied" && tool.kind === "shell"
    ? shownCommand(handle.hide(tool.command), tool.dialect, await files.shellEnv(), cwd)
    : undefined;
  const log = await handle.openLog();
  let verdict: Verdict = {};
  // Under the lock, which makes a grant good for exactly one use.
  handle.update((session) => {
    const harmful = {
      event,
      command,
      harms,
      answer,
      canGrant: handle.remembers,
      turn: session.turn.number,
      now,
    } as const;
    const decided = decideHarm(session.guard, harmful);
    log(decided.note);
    verdict = decided.verdict;
    return { ...session, guard: decided.guard };
  });
  return verdict;
}

async function checkCard(context: Context, handle: SessionHandle): Promise<Verdict> {
  const { call: { tool }, agentId } = context.event;
  if (tool.kind !== "picker" || agentId || !enforcement(context, handle).report) return {};
  const findings = (await import("../features/report/gate.ts")).checkCard(tool.questions, handle.config.report);
  const { decideCard } = await import("../turn/decide_stop.ts");
  const { reason } = decideCard(handle.session.turn, findings);
  if (!reason) return {};
  handle.update((session) => ({ ...session, turn: decideCard(session.turn, findings).turn }));
  return { decision: { kind: "deny", reason } };
}

/** What is better said now than at the stop. */
function adviceOnTests(
  { event }: Context,
  { config }: SessionHandle,
  { run, status }: Examined,
  { turn }: Session,
  { tests, changes }: Settled,
): string | undefined {
  if (!tests || config.tests.mode === "off") return undefined;
  if (run) return undefined;
  const changed = ownNetChanges(changesAfter(changes, turn.judgedScan)).map(({ path }) => path);
  return status && !event.agentId ? tests.gate.warningBeforeAnswer(changed, tests.record) : undefined;
}

async function warnOfSharedFiles(
  { env, now }: Context,
  handle: SessionHandle,
  { footprint }: Examined,
): Promise<string[]> {
  if (footprint?.kind !== "edit" || !handle.isLive) return [];
  const { sharedFileWarnings, warnedOf } = await import("../features/attention/shared_files.ts");
  const warnings = sharedFileWarnings(handle.store, handle.session, footprint.paths, env, now);
  if (warnings.length > 0) {
    handle.update((session) => ({ ...session, attention: warnedOf(session.attention, warnings) }));
  }
  return warnings.map(({ text }) => text);
}

/** Does for the agent's `handback status` what the host's sandbox may not let it do. */
async function prepareFooter(
  { event, adapter, now }: Context,
  handle: SessionHandle,
  task?: string,
): Promise<void> {
  if (event.agentId || !handle.isLive) return;
  const [{ footerOf }, { withContextUsed }, { writeSnapshot }, { withTask }] = await Promise.all([
    import("../features/footer/footer.ts"),
    import("../features/footer/instruction.ts"),
    import("../features/footer/snapshot.ts"),
    import("../features/attention/record.ts"),
  ]);
  const share = event.transcript ? adapter.contextUsed?.(event.transcript, event.contextWindow) : undefined;
  const session = handle.update((before) => ({
    ...before,
    attention: task ? withTask(before.attention, task) : before.attention,
    footer: withContextUsed(before.footer, share),
  }));
  writeSnapshot(handle.store.dir, footerOf(handle.store, session, now));
}

/** A card can hide the report above it, so it carries the evidence itself. */
function noteForCard({ config, session: { root, proof } }: SessionHandle, { changes }: Settled): string | undefined {
  const changed = ownNetChanges(changes).map(({ path }) => oneLine(displayPath(path, root), 60));
  if (changed.length === 0 || config.report.card === "off") return undefined;
  const tests = config.tests.mode === "off" ? "" : ` Tests ${proof.tests}. ${proof.note ?? ""}`;
  return `${count(changed.length, "file")} changed (${someOf(changed)}).${tests}`.trim();
}
