import type { Cause } from "../../model/attention.ts";
import type { InboxItem } from "./inbox.ts";
import type { Row } from "./rows.ts";

/** The fields of `board --json` that say more than the state does. */
export interface Detail {
  cause: Cause | null;
  testsNote: string | null;
  /** The reasons of the inbox items that are handback's own. */
  warnings: NonNullable<InboxItem["reason"]>[];
}

export function detailOf({ cause, session, inbox }: Row): Detail {
  const warnings = [...new Set(inbox.flatMap(({ reason }) => reason ?? []))];
  return { cause: cause ?? null, testsNote: session.proof.note ?? null, warnings };
}
