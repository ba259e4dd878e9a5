// The browsers that may use the page, and the codes that let one in. Each is a file that is named by its secret's hash,
// so the server and `handback pair` need no lock, and nothing here can be used to log in.
import { mkdirSync, readFileSync, rmSync, unlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../base/atomic_write.ts";
import { entriesIn, statOf } from "../base/disk.ts";
import { sha256 } from "../base/sha256.ts";

export interface Device {
  id: string;
  name: string;
  pairedAt: number;
  seenAt: number;
}

export function addDevice(dir: string, token: string, name: string, now: number): string {
  write(join(dir, "page", "devices", sha256(token)), name + "\n" + now);
  return idOf(sha256(token));
}

/** The id of the device that has this token. The file's date is kept as the time of its last request. */
export function touchDevice(dir: string, token: string, now: number): string | undefined {
  try {
    utimesSync(join(dir, "page", "devices", sha256(token)), now / 1000, now / 1000);
    return idOf(sha256(token));
  } catch {
    return undefined;
  }
}

/** Oldest first. */
export function listDevices(dir: string): Device[] {
  return filesIn(dir, "devices").map(({ hash, file }) => {
    const [name = "", pairedAt] = read(file).split("\n");
    return { id: idOf(hash), name, pairedAt: Number(pairedAt) || 0, seenAt: statOf(file)?.mtimeMs ?? 0 };
  }).sort((a, b) => a.pairedAt - b.pairedAt);
}

export function removeDevice(dir: string, id: string): boolean {
  const found = filesIn(dir, "devices").filter(({ hash }) => idOf(hash) === id);
  for (const { file } of found) rmSync(file, { force: true });
  return found.length > 0;
}

/** One pairing, which any one of `codes` uses up. */
export function addPairing(dir: string, codes: string[], expiresAt: number, now: number): void {
  for (const { file } of filesIn(dir, "pairings")) if (!isOpen(file, now)) rmSync(file, { force: true });
  write(join(dir, "page", "pairings", codes.map(sha256).join("-")), String(expiresAt));
}

/** Of several that try one code at once, only one removes its file. */
export function takePairing(dir: string, code: string, now: number): boolean {
  const found = filesIn(dir, "pairings").find(({ hash }) => hash.split("-").includes(sha256(code)));
  if (!found || !isOpen(found.file, now)) return false;
  try {
    unlinkSync(found.file);
    return true;
  } catch {
    return false;
  }
}

/** Where the page was last served, as another device reaches it. */
export function readPageUrl(dir: string): string | undefined {
  return read(join(dir, "page", "url")) || undefined;
}

export function writePageUrl(dir: string, url: string): void {
  write(join(dir, "page", "url"), url);
}

function isOpen(pairing: string, now: number): boolean {
  return now < Number(read(pairing));
}

function idOf(hash: string): string {
  return hash.slice(0, 8);
}

function filesIn(dir: string, folder: string): { hash: string; file: string }[] {
  return entriesIn(join(dir, "page", folder)).filter(({ name }) => /^[\da-f]{64}/.test(name))
    .map(({ name }) => ({ hash: name, file: join(dir, "page", folder, name) }));
}

function read(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, text, { mode: 0o600, durable: true });
}
