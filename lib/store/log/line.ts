// A line of the log is ASCII JSON whose last field is an Ed25519 signature of the same JSON without that field.
// Each entry holds the SHA-256 of the whole line before it, so one good signature vouches for all that precedes it.
import { cryptoModule } from "../../base/lazy_modules.ts";
import { publicKeyObject, type Signer } from "./key.ts";
import type { LogRecord } from "./record.ts";

const { hash, sign, verify } = cryptoModule();

/** `prev` of the very first entry, and `anchor` of a log that was never pruned. */
export const NOTHING = "";
/** `prev` of an entry that was added to a log whose seal was missing or false. */
export const UNSEALED = "unsealed";

export interface Entry extends LogRecord {
  seq: number;
  prev: string;
}

/** A place in the chain: the `seq` and `prev` that the entry after it has. */
export interface Position {
  next: number;
  prev: string;
}

/** The first line of a pruned log. */
export interface Anchor extends Position {
  kind: "anchor";
  at: number;
  /** False when entries that it replaces had failed verification. */
  intact: boolean;
}

/** The last line of every log. */
export interface Seal extends Position {
  kind: "seal";
  at: number;
  /** The hash of the anchor's line. */
  anchor: string;
}

export type Signed<Body = Entry | Anchor | Seal> = Body & { key: string; sig: string };

export function signLine(body: Entry | Anchor | Seal, signer: Signer): string {
  // ASCII survives any shell's re-encoding, and cannot drive a terminal.
  const json = JSON.stringify({ ...body, key: signer.publicKey })
    .replace(/[\u007f-\uffff]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return json.slice(0, -1) + ending(sign(null, Buffer.from(json), signer.privateKey));
}

/** Undefined when `text` has not the shape of a line. The signature is not checked. */
export function parseLine(text: string): Signed | undefined {
  try {
    const line = JSON.parse(text);
    const isMark = line.kind === "anchor" || line.kind === "seal";
    const texts = [line.kind, line.prev, line.key, line.sig];
    if (!isMark) texts.push(line.host, line.session, line.cwd, line.summary);
    const numbers = [isMark ? line.next : line.seq, line.at];
    return texts.every((value) => typeof value === "string") && numbers.every(Number.isFinite) ? line : undefined;
  } catch {
    return undefined;
  }
}

export function isEntry(line: Signed | undefined): line is Signed<Entry> {
  return line !== undefined && line.kind !== "anchor" && line.kind !== "seal";
}

/** Whether `text` is signed by the key that it names. */
export function isAuthentic(text: string, { key, sig }: Signed): boolean {
  const signature = Buffer.from(sig, "base64");
  const end = ending(signature);
  try {
    return text.endsWith(end) &&
      verify(null, Buffer.from(`${text.slice(0, -end.length)}}`), publicKeyObject(key), signature);
  } catch {
    return false;
  }
}

export function hashLine(text: string | undefined): string {
  return text === undefined ? NOTHING : hash("sha256", text, "hex");
}

function ending(signature: Buffer): string {
  return `,"sig":"${signature.toString("base64")}"}`;
}
