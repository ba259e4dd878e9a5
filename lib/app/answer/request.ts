import * as v from "valibot";
import { SessionName, Switch, Text, Verb } from "../schemas.ts";

/** As an item's id, it asks for the next prompt even where a question is open. */
export const NO_ITEM = "none";

export const Request = v.object({
  verb: Verb,
  /** The reason, or the reply. */
  text: v.optional(Text),
  /** Answer this item or nothing. */
  item: v.optional(Text),
  /** For a reply: leave it with the agent's hooks if it cannot be given as a prompt now. */
  queue: Switch,
  /** For a reply: in place of a text, send the item's finding back in the words that it has ready. */
  sendBack: Switch,
});
export type Request = v.InferOutput<typeof Request>;

/** A name may also be the id of an open item. */
export const Addressed = v.object({ ...Request.entries, session: SessionName });
export type Addressed = v.InferOutput<typeof Addressed>;
