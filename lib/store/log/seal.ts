import type { Store } from "../store.ts";
import type { Signer } from "./key.ts";
import { isAuthentic, parseLine, type Position, type Seal, type Signed, signLine } from "./line.ts";
import { readMark } from "./rows.ts";

/** The store's seal, unless it is missing or false. */
export function soundSeal(store: Store): Signed<Seal> | undefined {
  const text = readMark(store, "seal") ?? "";
  const line = parseLine(text);
  return line?.kind === "seal" && isAuthentic(text, line) ? line : undefined;
}

export function sealLine({ next, prev }: Position, anchor: string, signer: Signer): string {
  return signLine({ kind: "seal", at: Date.now(), next, prev, anchor }, signer);
}
