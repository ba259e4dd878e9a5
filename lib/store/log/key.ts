import type { KeyObject } from "node:crypto";
import { mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../base/atomic_write.ts";
import { cryptoModule } from "../../base/lazy_modules.ts";

// An import would also evaluate the module's lazy getters.
const { createPrivateKey, createPublicKey, generateKeyPairSync } = cryptoModule();

export interface Signer {
  privateKey: KeyObject;
  /** 64 hex digits. */
  publicKey: string;
}

export function keyFile(stateDir: string): string {
  return join(stateDir, "log-key.json");
}

/** Undefined when the key is missing, unreadable or damaged. */
export function readSigner(stateDir: string): Signer | undefined {
  const text = readKeyText(keyFile(stateDir));
  return text === undefined ? undefined : parseSigner(text);
}

/** The key in `stateDir`, made if need be. Never throws: a key that cannot be saved serves this once. */
export function ensureSigner(stateDir: string): Signer {
  const file = keyFile(stateDir);
  const text = readKeyText(file);
  const found = text === undefined ? undefined : parseSigner(text);
  if (found) return found;
  const fresh = JSON.stringify(generateKeyPairSync("ed25519").privateKey.export({ format: "jwk" }));
  try {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    if (text !== undefined) renameSync(file, `${file}.damaged-${Date.now()}-${process.pid}`);
    writeAtomically(file, `${fresh}\n`, { mode: 0o600, durable: true, exclusive: true });
  } catch {
    // Another process was first, or else verification reports the change of key.
  }
  return readSigner(stateDir) ?? parseSigner(fresh)!;
}

/** The key in `text` as 64 hex digits. Takes those, or a PEM public key. */
export function parsePublicKey(text: string): string | undefined {
  const trimmed = text.trim();
  if (/^[0-9a-f]{64}$/i.test(trimmed)) return trimmed.toLowerCase();
  try {
    const key = createPublicKey(trimmed);
    return key.asymmetricKeyType === "ed25519" ? toHex(key) : undefined;
  } catch {
    return undefined;
  }
}

export function publicKeyObject(hex: string): KeyObject {
  const x = Buffer.from(hex, "hex").toString("base64url");
  return createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
}

function readKeyText(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}

function parseSigner(text: string): Signer | undefined {
  try {
    const jwk = JSON.parse(text);
    const privateKey = createPrivateKey({ format: "jwk", key: jwk });
    const publicKey = toHex(createPublicKey(privateKey));
    // Any 32 bytes are a key, so only the public half shows damage to the private one.
    const whole = jwk.crv === "Ed25519" && Buffer.from(jwk.x, "base64url").toString("hex") === publicKey;
    return whole ? { privateKey, publicKey } : undefined;
  } catch {
    return undefined;
  }
}

function toHex(publicKey: KeyObject): string {
  return Buffer.from(publicKey.export({ format: "jwk" }).x!, "base64url").toString("hex");
}
