import { boardPart } from "../features/attention/part.ts";
import type { Config } from "../config/config.ts";
import { sessionPart } from "../session/part.ts";
import type { Session } from "../session/session.ts";
import { stateDir } from "../base/paths.ts";
import type { Facts } from "./facts.ts";
import type { Part, Surroundings } from "./part.ts";

/** The parts that act on this event, in order. The code of the others is never loaded. */
export async function loadParts(around: Surroundings, session: Session, facts: Facts, config: Config): Promise<Part[]> {
  const { event } = around;
  const { kind } = event;
  const call = kind === "tool-start" || kind === "tool-end" ? event.call : undefined;
  const tool = call?.tool;
  const status = kind === "tool-start" ? facts.statusRequest() : undefined;
  const atEdge = kind === "session-start" || kind === "prompt" || kind === "stop";
  const parts: Part[] = [sessionPart];

  if (around.spooledAs) return [sessionPart, ...await lateParts(around)];

  const aboutRun = facts.testRun() !== undefined || session.runs.some((run) => run.callId === call?.id);
  const needsLook = aboutRun || status || tool?.kind === "picker" ||
    ["prompt", "wake", "stop", "interrupt"].includes(kind);
  if (needsLook && (config.report.mode !== "off" || config.tests.mode !== "off")) {
    parts.push(await (await import("../features/proof/part.ts")).testsPart(around, session.root, config));
  }
  if (kind === "session-start" || kind === "stop" || tool?.kind === "picker" || facts.wasCompacted()) {
    parts.push({ name: "report", gate: (await import("../features/report/gate.ts")).reportGate });
  }

  const mayHarm = tool?.kind === "edit" ||
    (tool?.kind === "shell" && (config.guard.rules.length > 0 || !facts.onlyReads()));
  if (kind === "tool-start" && mayHarm && config.guard.mode !== "off") {
    parts.push(await (await import("../features/guard/part.ts")).guardPart(around, event, session, facts, config));
  }
  if (kind === "prompt" || (kind === "tool-end" && session.stops.some(({ callId }) => callId === call!.id))) {
    parts.push((await import("../features/guard/answers_part.ts")).answersPart);
  }

  parts.push(boardPart);
  if (atEdge || tool?.kind === "question") {
    parts.push((await import("../features/attention/turn_part.ts")).turnPart(around));
  }
  if (kind === "tool-start" && tool?.kind === "edit") {
    parts.push((await import("../features/attention/holds_part.ts")).holdsPart(around, tool.paths));
  }
  if (kind === "prompt" && !event.agentId && wantsFooter(facts, config)) {
    parts.push((await import("../features/footer/prompt_part.ts")).footerPromptPart(around));
  }
  if (status) parts.push((await import("../features/footer/status_part.ts")).statusPart(around, status.task));
  if (kind === "session-start") parts.push(await retentionPart(around));
  return parts;
}

/** For an event from the spool: all that records it, and nothing that looks at the files or speaks. */
async function lateParts(around: Surroundings): Promise<Part[]> {
  return [
    (await import("../features/proof/late_part.ts")).latePart,
    boardPart,
    (await import("../features/attention/turn_part.ts")).turnPart(around),
  ];
}

function wantsFooter(facts: Facts, { footer }: Config): boolean {
  if (footer === "off") return false;
  const { attended, wantsFooter } = facts.capabilities();
  return attended && (footer === "on" || wantsFooter === true);
}

async function retentionPart({ store, env }: Surroundings): Promise<Part> {
  const { isPruneDue, prune } = await import("../store/prune.ts");
  return {
    name: "retention",
    record({ config, now, onSave }) {
      if (store.durable && isPruneDue(store, now)) onSave(() => prune(store, stateDir(env), config.retention, now));
    },
  };
}
