import { cryptoModule } from "./lazy_modules.ts";

/** As hex digits. */
export function sha256(data: string | Uint8Array): string {
  return cryptoModule().createHash("sha256").update(data).digest("hex");
}
