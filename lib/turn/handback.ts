// What an agent hands back at a stop, as the checks see it.
import { fingerprint } from "../base/fingerprint.ts";
import { sameContent } from "../model/content.ts";
import type { EventOf } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import type { Turn } from "../model/turn.ts";
import type { Change } from "../model/workspace.ts";
import { changesAfter, ownNetChanges } from "../workspace/changes.ts";
import { parseReport, type Report } from "./answer/parse.ts";

export interface Handback {
  /** Undefined when the host did not say what the answer was. */
  text: string | undefined;
  answer: Report;
  /** What stood above a card that the user has answered. The stop may then carry only closing words. */
  aboveCard?: { text: string; report: Report };
  cardAnswered: boolean;
  /** The session's files that have changed since the last stop that stood. */
  changed: string[];
  reportDue: boolean;
  /** A background subagent, test run or build will wake the agent. A dev server never does. */
  waiting: boolean;
  /** The ids of the background tasks that are still going. */
  running: string[];
}

export function handbackOf(
  { turn, proof, workspace }: Session,
  { answer, background }: EventOf<"stop">,
  changes: readonly Change[],
  textAboveCard: string | undefined,
): Handback {
  // Nothing is owed for what the user has taken back meanwhile, as after an interrupt.
  const present = new Map(changes.map(({ path, after }) => [path, after]));
  const changed = ownNetChanges(changesAfter(changes, turn.judgedScan))
    .filter(({ path, before }) => !sameContent(before, present.get(path)!)).map(({ path }) => path);
  const { answeredAtScan } = turn.card;
  const cardAnswered = answeredAtScan !== undefined &&
    !changesAfter(changes, answeredAtScan).some(({ owner }) => owner === "own");
  const committed = workspace.commits.length > 0 && workspace.headMovedAtScan! > turn.judgedScan;
  return {
    text: answer,
    answer: parseReport(answer ?? ""),
    aboveCard: cardAnswered && textAboveCard ? { text: textAboveCard, report: parseReport(textAboveCard) } : undefined,
    cardAnswered,
    changed,
    running: background.flatMap(({ id }) => id ?? []),
    reportDue: changed.length > 0 || committed || turn.acted || (turn.dispatched && background.length > 0),
    waiting: background.some(({ id, isSubagent }) =>
      isSubagent || [...proof.openRuns, ...turn.jobs ?? []].some(({ taskId }) => taskId && taskId === id)
    ),
  };
}

/** A stop's own answer, for hosts that send the text ahead of it, or joined to the answers before. */
export function answerOf(
  { answer, allSaid }: EventOf<"stop">,
  { words, heard }: Turn,
  lastInTranscript: () => string | undefined = () => undefined,
): string | undefined {
  if (answer !== undefined || allSaid === undefined) return answer ?? words;
  // The transcript may lag, so it counts only where the event bears it out.
  const last = lastInTranscript();
  if (last?.trim() && allSaid.trimEnd().endsWith(last.trimEnd())) return last;
  const repeats = heard && fingerprint(allSaid.slice(0, heard.length)) === heard.mark;
  return repeats ? allSaid.slice(heard.length).trim() : allSaid;
}
