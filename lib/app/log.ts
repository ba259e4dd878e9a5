import * as v from "valibot";
import { ensureSigner, readSigner } from "../store/log/key.ts";
import { type Entry, isEntry, NOTHING, parseLine } from "../store/log/line.ts";
import { isUnused, lastLines, storedLines } from "../store/log/rows.ts";
import { sealLine, soundSeal } from "../store/log/seal.ts";
import { type Verification, verifyLines } from "../store/log/verify.ts";
import { shortIdsIn } from "../store/short_ids.ts";
import { withStore } from "./open_store.ts";
import { operation, storelessOperation } from "./operation.ts";
import { internal, Text } from "./schemas.ts";

export { parsePublicKey } from "../store/log/key.ts";
export type { Entry };

/** `trust` is where the key that a log was checked against came from. With `log`, the log's own word was taken. */
export type Verified = Verification & { trust: "given" | "machine" | "log" };

export const recentLog = operation({
  name: "recentLog",
  input: v.object({ limit: v.pipe(v.number(), v.safeInteger(), v.minValue(1)) }),
  output: v.object({ entries: v.array(internal<Entry>()), unreadable: v.number(), shortIds: v.map(Text, Text) }),
  caller: "anyone",
  run({ store }, { limit }) {
    const lines = lastLines(store, limit);
    const entries = lines.map(parseLine).filter(isEntry);
    return { entries, unreadable: lines.length - entries.length, shortIds: shortIdsIn(store) };
  },
});

/** Hands over one line at a time, since a log need not fit in memory. */
export const exportLog = operation({
  name: "exportLog",
  input: v.object({ write: v.custom<(line: string) => void>((write) => typeof write === "function") }),
  output: v.void(),
  caller: "anyone",
  run({ store, dir }, { write }) {
    // An empty file would look like an export that was cut off.
    if (isUnused(store)) return write(sealLine({ next: 1, prev: NOTHING }, NOTHING, ensureSigner(dir)));
    for (const line of storedLines(store)) write(line);
  },
});

export const logKey = storelessOperation({
  name: "logKey",
  input: v.object({}),
  output: v.object({ key: Text }),
  caller: "anyone",
  // Until the next entry brings a new key, a lost one is still the one that verifies an export.
  run: async (app) => ({
    key: readSigner(app.dir)?.publicKey ?? (await withStore(app, soundSeal))?.key ?? ensureSigner(app.dir).publicKey,
  }),
});

/** Checks the `lines` of an export, or else this machine's log. */
export const verifyLog = storelessOperation({
  name: "verifyLog",
  input: v.object({ lines: v.optional(internal<Iterable<string>>()), key: v.optional(Text) }),
  output: internal<Verified>(),
  caller: "anyone",
  async run(app, { lines, key: given }): Promise<Verified> {
    const key = given ?? (lines ? undefined : readSigner(app.dir)?.publicKey);
    const empty: Verification = { ok: true, entries: 0, pruned: 0, prunedIntact: true, keys: [] };
    const result = lines
      ? verifyLines(lines, key)
      : await withStore(app, (store) => isUnused(store) ? empty : verifyLines(storedLines(store), key));
    return { ...result, trust: given ? "given" : key ? "machine" : "log" };
  },
});
