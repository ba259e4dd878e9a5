import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { writeAtomically } from "../lib/base/atomic_write.ts";
import type { Receipt, Target } from "../lib/model/host_settings.ts";
import { withHooks, withoutHooks } from "./merge.ts";
import { ownFileText } from "./own_file.ts";
import { backUp, saveReceipt } from "./receipt.ts";
import { readSettings } from "./settings_file.ts";

export interface Plan {
  /** Undefined for no file. */
  text: string | undefined;
  receipt: Receipt;
}

export function planInstall(target: Target): Plan {
  const { host, file, receipt, words, command, wanted, isOurs, ours } = target;
  const text = host.ownFile ? ownFileText(host, words, command) : withHooks(target.text ?? "", host, wanted, isOurs);
  return {
    text,
    receipt: {
      commands: [...new Set([...receipt.commands, command])],
      original: planUninstall(target).text,
      installed: text,
      madeDir: ours.length > 0 ? receipt.madeDir : outermostMissing(dirname(file)),
    },
  };
}

export function planUninstall(target: Target): Plan {
  return { text: textWithoutUs(target), receipt: { commands: target.receipt.commands } };
}

/** Backs the file up, then changes it. Returns the backup's path when there was a file. */
export function applyPlan(target: Target, { text, receipt }: Plan): string | undefined {
  const { file, backups } = target;
  const backup = target.text === undefined ? undefined : backUp(backups, file, target.text);
  // Saved first, so that no hook of ours is ever in the file without being on record.
  saveReceipt(backups, receipt);
  try {
    if (readSettings(file) !== target.text) throw new Error("another program is writing to it. Let that finish");
    if (text === undefined) {
      rmSync(file);
    } else {
      mkdirSync(dirname(file), { recursive: true });
      writeAtomically(file, text, { durable: true });
    }
  } catch (error) {
    saveReceipt(backups, target.receipt);
    throw error;
  }
  if (text === undefined && target.receipt.madeDir) removeEmptyDirs(dirname(file), target.receipt.madeDir);
  return backup;
}

function textWithoutUs({ host, text, receipt, isOurs, ours }: Target): string | undefined {
  if (text === undefined || ours.length === 0) return text;
  if (host.ownFile) return undefined;
  if (text === receipt.installed) return receipt.original;
  const rest = withoutHooks(text, host, isOurs, receipt.original ?? "");
  const weMadeIt = receipt.installed !== undefined && receipt.original === undefined;
  return weMadeIt && rest.trim() === "{}" ? undefined : rest;
}

function outermostMissing(dir: string): string | undefined {
  return existsSync(dir) || dirname(dir) === dir ? undefined : outermostMissing(dirname(dir)) ?? dir;
}

function removeEmptyDirs(innermost: string, outermost: string): void {
  for (let dir = innermost; dir.startsWith(outermost) && readdirSync(dir).length === 0; dir = dirname(dir)) {
    rmdirSync(dir);
  }
}
