/** As an item's id, it asks for the next prompt even where a question is open. */
export const NO_ITEM = "none";

export interface Request {
  verb: "approve" | "deny" | "reply";
  /** The reason, or the reply. */
  text?: string;
  /** Answer this item or nothing. */
  item?: string;
}
