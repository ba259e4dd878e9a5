import { newHasher } from "../base/hasher.ts";

/** Git's id for these bytes. `idLength` tells a SHA-256 repo from a SHA-1 one. */
export function objectIdOf(bytes: Buffer, idLength: number): string {
  return newHasher(idLength === 64 ? "sha256" : "sha1")
    .update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
