import * as fs from "node:fs";
import { dirname } from "node:path";
import { statOf } from "../lib/base/disk.ts";
import { SettingsError } from "./json_tree.ts";

/** The file's text with its BOM, or undefined when there is no file. Refuses bytes that would not survive an edit. */
export function readSettings(file: string): string | undefined {
  // `file` is a real path, so only a loop is still a link.
  if (statOf(file)?.isSymbolicLink()) throw new Error("its symbolic links form a loop. Point it at a file");
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error("it is not a regular file. Move it away");
  const bytes = fs.readFileSync(file);
  if (/^(fffe|feff|00(?!00)|(?!00)..00)/.test(bytes.toString("hex", 0, 2))) {
    throw new SettingsError("", 0, "the file is UTF-16 or UTF-32. Save it as UTF-8");
  }
  const text = bytes.toString("utf8");
  const again = Buffer.from(text);
  if (again.equals(bytes)) return text;
  const valid = bytes.toString("utf8", 0, again.findIndex((byte, at) => byte !== bytes[at])).replace(/\ufffd$/, "");
  throw new SettingsError(valid, valid.length, "this is not UTF-8. Save the file as UTF-8");
}

/** A rename would get past a read-only file, so ask first. The mode counts for root too. */
export function checkWritable(file: string): void {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  const fix = "Make it writable or, if a tool such as Nix manages it, change it there";
  if (stats && (!(stats.mode & 0o222) || !canWrite(file))) throw new Error(`it is read-only. ${fix}`);
  let dir = dirname(file);
  while (!fs.existsSync(dir) && dirname(dir) !== dir) dir = dirname(dir);
  if (!canWrite(dir)) throw new Error(`its folder ${dir} is read-only. ${fix}`);
}

function canWrite(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
