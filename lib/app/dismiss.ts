import * as v from "valibot";
import { dismissed } from "../features/attention/record.ts";
import { updateSession } from "../store/sessions.ts";
import { sessionFor } from "./find_session.ts";
import { operation } from "./operation.ts";
import { SessionName } from "./schemas.ts";

export const dismiss = operation({
  name: "dismiss",
  input: v.object({ session: SessionName }),
  output: v.object({}),
  caller: "anyone",
  run(context, { session }) {
    const { key } = sessionFor(context, session);
    updateSession(context.store, key, (one) => ({ ...one, attention: dismissed(one.attention, context.clock()) }));
    return {};
  },
});
