import { newHasher } from "./hasher.ts";

/** As hex digits. */
export function sha256(data: string | Uint8Array): string {
  return newHasher("sha256").update(data).digest("hex");
}
