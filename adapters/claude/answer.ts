import * as v from "valibot";
import type { UserAnswer } from "../../lib/model/user_answer.ts";
import { match } from "../common/payload.ts";

export function renderAnswer(answer: UserAnswer, payload: unknown): object {
  const schema = v.object({ tool_name: v.string(), tool_input: v.looseObject({}) });
  const { tool_name: tool, tool_input: input } = match(schema, payload) ?? {};
  const asked = match(v.array(v.object({ question: v.string() })), input?.questions) ?? [];
  const decision = answer.kind === "deny"
    ? { behavior: "deny", message: `The user refused this.${answer.reason ? ` They say: ${answer.reason}` : ""}` }
    : answer.kind === "pick"
    ? {
      behavior: "allow",
      updatedInput: {
        ...input,
        answers: Object.fromEntries(asked.map(({ question }, at) => [question, answer.picks[at]])),
      },
    }
    // A tool that is there to ask the user counts as answered only with an input.
    : { behavior: "allow", ...tool === "ExitPlanMode" && { updatedInput: input } };
  return { hookSpecificOutput: { hookEventName: "PermissionRequest", decision } };
}
