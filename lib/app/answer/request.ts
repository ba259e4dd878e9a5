import * as v from "valibot";
import { SessionName, Text, Verb } from "../schemas.ts";

/** As an item's id, it asks for the next prompt even where a question is open. */
export const NO_ITEM = "none";

export const Request = v.object({
  verb: Verb,
  /** The reason, or the reply. */
  text: v.optional(Text),
  /** Answer this item or nothing. */
  item: v.optional(Text),
});
export type Request = v.InferOutput<typeof Request>;

/** A name may also be the id of an open item. */
export const Addressed = v.object({ ...Request.entries, session: SessionName });
export type Addressed = v.InferOutput<typeof Addressed>;
