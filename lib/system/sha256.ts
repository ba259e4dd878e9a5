/** As hex digits. Crypto is slow to load, so it is loaded only here, when a digest is wanted. */
export function sha256(data: string | Uint8Array): string {
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(data).digest("hex");
}
