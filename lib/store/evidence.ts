import { type Evidence, noEvidence } from "../workspace/evidence.ts";
import type { Store } from "./store.ts";

export function loadEvidence(store: Store, session: number): Evidence {
  const row = store.get<{ document: string }>("SELECT document FROM evidence WHERE session = ?", session);
  return row ? JSON.parse(row.document) : noEvidence();
}

export function saveEvidence(store: Store, session: number, evidence: Evidence): void {
  store.run("INSERT OR REPLACE INTO evidence (session, document) VALUES (?, ?)", session, JSON.stringify(evidence));
}
