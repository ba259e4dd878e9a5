import type { Finding } from "../../hook/gate.ts";
import type { Draft, Part } from "../../hook/part.ts";
import { opensRepo } from "./decide.ts";
import { grant, grantInPrompt, openFolder, stopWithCode } from "./grants.ts";

/** Notes the user's answers to the guard: a typed `allow CODE`, or a yes to the host's question. */
export const answersPart: Part = { name: "grant", settle };

function settle(draft: Draft): Finding[] {
  const { event, session, now } = draft;
  if (event.kind === "tool-end" && event.result.status !== "interrupted") {
    // The call ran, so the user said yes.
    const stop = session.stops.find(({ callId, answer }) => callId === event.call.id && answer === "asked");
    if (!stop) return [];
    const summary = opensRepo(stop) ? openFolder(session, stop.folder!) : `Allowed in the host: ${stop.part}`;
    draft.log({ kind: "grant", summary, detail: { rule: stop.rule, part: stop.part } });
  }
  const typed = event.kind === "prompt" && !event.agentId ? grantInPrompt(event.text) : undefined;
  if (!typed) return [];
  const stop = stopWithCode(session, typed.code, now);
  if (!stop) {
    return [{
      kind: "tell-user",
      text: `This session has no open code ${typed.code}. \`handback allow\` lists the open ones.`,
    }];
  }
  const summary = grant(session, stop, typed.forSession, now);
  draft.log({ kind: "grant", summary, detail: { rule: stop.rule, part: stop.part, code: stop.code } });
  return [{ kind: "tell-agent", text: `${summary}. Repeat the stopped action exactly as it was.` }, {
    kind: "tell-user",
    text: summary,
  }];
}
