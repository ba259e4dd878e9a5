import * as v from "valibot";
import type { Tool } from "../../lib/model/event.ts";
import { read } from "./payload.ts";

/** The input of a picker, in the shape that several hosts share. */
export function readCard(input: unknown): Tool {
  const text = v.fallback(v.string(), "");
  const question = v.object({
    question: text,
    header: text,
    type: v.fallback(v.string(), "choice"),
    options: v.fallback(v.array(v.object({ label: text, description: text })), []),
    multiSelect: v.fallback(v.boolean(), false),
  });
  const { questions } = read(v.object({ questions: v.array(question) }), input);
  return {
    kind: "picker",
    questions: questions.map(({ type, ...rest }) => ({ ...rest, openEnded: type !== "choice" })),
  };
}
