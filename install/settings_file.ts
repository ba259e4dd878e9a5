import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf } from "../lib/base/errors.ts";
import { realPath } from "../lib/base/project_root.ts";
import { SettingsError } from "./json_tree.ts";

const MAX_LINKS = 40;

/** Where a write to `path` lands, also through a link whose target does not exist yet. */
export function linkTarget(path: string): string {
  let target = realPath(path);
  for (let links = 0; fs.lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink(); links++) {
    if (links === MAX_LINKS) throw new Error("its symbolic links form a loop. Point it at a file");
    target = realPath(resolve(dirname(target), fs.readlinkSync(target)));
  }
  return target;
}

/** The file's text with its BOM, or undefined when there is no file. Refuses bytes that would not survive an edit. */
export function readSettings(file: string): string | undefined {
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

/** Readers see the old text or the new, never a part. An existing file keeps its mode and owner. */
export function writeAtomically(file: string, text: string, modeIfNew = 0o666): void {
  const old = fs.statSync(file, { throwIfNoEntry: false });
  const fresh = join(dirname(file), `.${basename(file)}.handback-${process.pid}`);
  try {
    fs.writeFileSync(fresh, text, { mode: old ? 0o600 : modeIfNew, flag: "wx", flush: true });
    if (old) copyAccess(old, fresh);
    fs.renameSync(fresh, file);
  } finally {
    fs.rmSync(fresh, { force: true });
  }
}

function copyAccess({ uid, gid, mode }: fs.Stats, file: string): void {
  try {
    if (process.platform !== "win32") fs.chownSync(file, uid, gid);
  } catch (error) {
    // Only root may give a file away.
    if (codeOf(error) !== "EPERM") throw error;
  }
  fs.chmodSync(file, mode & 0o7777);
}

function canWrite(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
