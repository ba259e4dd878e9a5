import * as v from "valibot";
import { loadAdapters } from "../../adapters/hosts.ts";
import { jumpTo } from "../features/attention/jump.ts";
import { rowOf } from "../features/attention/rows.ts";
import { sessionFor } from "./find_session.ts";
import { operation } from "./operation.ts";
import { SessionName, Text } from "./schemas.ts";

export const jump = operation({
  name: "jump",
  input: v.object({ session: SessionName }),
  output: v.object({
    message: Text,
    /** The pane that is now the current one of its tmux session. */
    tmux: v.optional(v.object({ pane: v.pipe(Text, v.regex(/^%\d+$/)), socket: Text })),
  }),
  caller: "anyone",
  async run(context, input) {
    const [session, adapters] = [sessionFor(context, input.session), await loadAdapters()];
    const { moved, message } = jumpTo(rowOf(session, adapters, context.env, context.clock()), adapters, context.env);
    return { message, tmux: moved ? session.attention.tmux : undefined };
  },
});
