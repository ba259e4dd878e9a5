import { mkdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as v from "valibot";
import { writeAtomically } from "../lib/base/atomic_write.ts";
import { messageOf } from "../lib/base/errors.ts";
import { type Env, stateDir } from "../lib/base/paths.ts";
import { sha256 } from "../lib/base/sha256.ts";
import type { Receipt } from "../lib/model/host_settings.ts";

const schema: v.GenericSchema<Receipt> = v.object({
  commands: v.array(v.string()),
  original: v.optional(v.string()),
  installed: v.optional(v.string()),
  madeDir: v.optional(v.string()),
});

/** A lost or damaged receipt is an empty one: our hooks can still be removed one by one. */
export function readReceipt(folder: string): Receipt {
  try {
    return v.parse(schema, JSON.parse(readFileSync(join(folder, "receipt.json"), "utf8")));
  } catch {
    return { commands: [] };
  }
}

export function saveReceipt(folder: string, receipt: Receipt): void {
  keep(join(folder, "receipt.json"), JSON.stringify(receipt));
}

/** Returns the backup's path. */
export function backUp(folder: string, file: string, text: string): string {
  const backup = join(folder, `${new Date().toISOString().replace(/[-:]/g, "")}-${basename(file)}`);
  keep(backup, text);
  return backup;
}

/** Where the receipt and the backups of one host's file are kept. */
export function backupFolder(host: string, file: string, env: Env): string {
  return join(stateDir(env), "backups", `${host}-${sha256(file).slice(0, 12)}`);
}

// Private, because settings often hold API keys.
function keep(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeAtomically(path, text, { mode: 0o600, durable: true });
  } catch (error) {
    throw new Error(`no backup could be kept (${messageOf(error)}). Set HANDBACK_STATE_DIR to a writable folder`);
  }
}
