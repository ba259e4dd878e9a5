import { grantInPrompt } from "../guard/grants.ts";
import type { EventOf } from "../../model/event.ts";
import type { Finding } from "../../hook/gate.ts";
import type { Draft, Part, Surroundings } from "../../hook/part.ts";
import { parseReport, sectionOf } from "../../turn/answer/parse.ts";
import { stopStands } from "../../session/session.ts";
import { inboxOf } from "./inbox.ts";
import type { OwedItem, Presence } from "./presence.ts";
import { headlineOf, owedItems } from "./summary.ts";

const LONG_TURN_SECONDS = 60;
/** "yes" and "now commit it" go on with the task before them. */
const FOLLOW_UP = /^(?:y|yes|no|ok(?:ay)?|sure|thanks?|go|continue|proceed|do it|now|and|again|retry|\d)\b.{0,20}$/i;
const MAX_ITEMS = 12;

/** What the board and the inbox learn at the edges of a turn: the task, the place, and what the report leaves open. */
export function turnPart(around: Surroundings): Part {
  return {
    name: "inbox",
    settle(draft) {
      const { event, session: { presence, turn } } = draft;
      if (event.kind === "tool-end" && event.call.tool.kind === "question") {
        addItems(presence, [{ kind: "decision", ...event.call.tool.asked }]);
      }
      if (event.agentId) return [];
      // For a late event, this process and its pane are another agent's.
      if ((event.kind === "session-start" || event.kind === "prompt") && !around.spooledAs) locate(presence, around);
      if (event.kind === "prompt") takePrompt(presence, turn.prompt);
      return event.kind === "stop" ? takeAnswer({ ...draft, event }) : [];
    },
  };
}

function locate(presence: Presence, { adapter, event, env: own }: Surroundings): void {
  const { process, env } = adapter.locate(event, own, presence.process);
  const socket = env.TMUX?.replace(/(?:,-?\d+){2}$/, "");
  presence.tmux = /^%\d+$/.test(env.TMUX_PANE ?? "") ? { socket: socket ?? "", pane: env.TMUX_PANE! } : undefined;
  presence.process = process;
}

function takePrompt(presence: Presence, prompt: string): void {
  if (grantInPrompt(prompt)) return;
  if (presence.task === "" || !FOLLOW_UP.test(prompt)) presence.task = prompt;
  // The user has answered this agent.
  Object.assign(presence, { items: [], unfinished: false, headline: "" } satisfies Partial<Presence>);
}

function takeAnswer({ event, session, facts, config, now }: Draft<EventOf<"stop">>): Finding[] {
  const { presence, turn } = session;
  if (turn.outcome === "blocked") return [];
  const final = parseReport(event.answer ?? "");
  const above = final.sections.length === 0 ? facts.textAboveCard() : undefined;
  const report = above ? parseReport(above) : final;
  // The card under such a report has put its decision to the user already.
  const added = addItems(presence, owedItems(report).filter(({ kind }) => !above || kind !== "decision"));
  if (report.sections.length > 0) presence.unfinished = sectionOf(report, "IN PROGRESS") !== undefined;
  presence.headline = headlineOf(report) || presence.headline;

  const [owed] = inboxOf(session, now);
  const isFirstEnd = stopStands(turn) && presence.announcedTurn !== turn.number;
  const seconds = (typeof config.notify === "object" ? config.notify.afterSeconds : undefined) ?? LONG_TURN_SECONDS;
  const worthTelling = owed || presence.unfinished || session.tests === "failed" && turn.reportDue ||
    now - turn.startedAt >= seconds * 1000;
  if (!added && !(isFirstEnd && worthTelling)) return [];
  presence.announcedTurn = turn.number;
  const state = owed
    ? "needs you"
    : presence.unfinished
    ? "stopped with work in progress"
    : `done, tests ${session.tests}`;
  return [{ kind: "alert", state: state.replace(", tests not-needed", ""), text: owed?.title ?? presence.headline }];
}

/** Adds, and never replaces: an answer after a background task woke the agent need not repeat what is still owed. */
function addItems(presence: Presence, items: OwedItem[]): boolean {
  const same = (a: OwedItem) => (b: OwedItem): boolean => a.kind === b.kind && a.title === b.title;
  const added = items.some((item) => !presence.items.some(same(item)));
  presence.items = [...presence.items.filter((item) => !items.some(same(item))), ...items].slice(-MAX_ITEMS);
  return added;
}
