// Apart from inbox.ts, so that a hook takes the type and never loads the schema.
import * as v from "valibot";
import type { SettledItem } from "../../model/attention.ts";

type Reason = NonNullable<SettledItem["reason"]>;

export const InboxItem = v.object({
  /** It stays the same for as long as the item is open. For the guard's question it is the code. */
  id: v.string(),
  session: v.string(),
  host: v.string(),
  cwd: v.string(),
  kind: v.picklist(["decision", "pending", "broken", "permission"]),
  title: v.string(),
  detail: v.string(),
  /** What a number picks, as a reply. */
  options: v.array(v.string()),
  /** For a finding of ours: a reply that sends it back to the agent. */
  sendBack: v.optional(v.string()),
  /** Set for what is no item of a report and no prompt of the host's. */
  reason: v.optional(v.custom<Reason>((reason) => typeof reason === "string")),
});
export type InboxItem = v.InferOutput<typeof InboxItem>;
