import { cryptoModule } from "./lazy_modules.ts";

export interface Hasher {
  update(data: string | Uint8Array): Hasher;
  digest(encoding: "hex"): string;
}

declare const Bun: { CryptoHasher: new (algorithm: string) => Hasher };

/** Bun's own where there is one: loading node:crypto takes half as long as starting the program. */
export function newHasher(algorithm: "sha1" | "sha256"): Hasher {
  return process.versions.bun ? new Bun.CryptoHasher(algorithm) : cryptoModule().createHash(algorithm);
}
