import type { Config } from "../config/config.ts";
import { sessionPart } from "../session/part.ts";
import type { Session } from "../session/session.ts";
import type { Tool } from "./event.ts";
import type { Facts } from "./facts.ts";
import type { Part, Surroundings } from "./part.ts";

/** The parts that act on this event, in order. The code of the others is never loaded. */
export async function loadParts(around: Surroundings, session: Session, facts: Facts, config: Config): Promise<Part[]> {
  const { event } = around;
  const call = event.kind === "tool-start" || event.kind === "tool-end" ? event.call : undefined;
  const parts: Part[] = [sessionPart];

  const aboutRun = facts.testRun() !== undefined || session.runs.some((run) => run.callId === call?.id);
  const aboutEvidence = aboutRun || call?.tool.kind === "picker" ||
    ["prompt", "wake", "stop", "interrupt"].includes(event.kind);
  if (aboutEvidence && (config.report.mode !== "off" || config.tests.mode !== "off")) {
    parts.push((await import("../tests/part.ts")).testsPart(around, session.root, config));
  }
  if (event.kind === "session-start" || event.kind === "stop" || call?.tool.kind === "picker") {
    parts.push({ name: "report", gate: (await import("../report/gate.ts")).reportGate });
  }
  if (event.kind === "tool-start" && config.guard.mode !== "off" && mayHarm(event.call.tool, facts, config)) {
    parts.push(await (await import("../guard/part.ts")).guardPart(around, event, session, facts, config));
  }
  if (
    event.kind === "prompt" || (event.kind === "tool-end" && session.stops.some(({ callId }) => callId === call!.id))
  ) {
    parts.push((await import("../guard/answers_part.ts")).answersPart);
  }
  return parts;
}

function mayHarm(tool: Tool, facts: Facts, config: Config): boolean {
  return tool.kind === "edit" || (tool.kind === "shell" && (config.guard.rules.length > 0 || !facts.onlyReads()));
}
