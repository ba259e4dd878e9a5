import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/** For the bytes that begin with `start`: UTF-8, or the UTF-16 that a byte order mark names, as PowerShell writes. */
export function decoderFor(start: Uint8Array): TextDecoder {
  // The library's own decoder would add 0.6 ms to every hook.
  return new TextDecoder(getBOMEncoding(start) ?? "utf-8");
}

/** The text, without byte order marks. PowerShell can pipe two. */
export function decodeText(bytes: Buffer): string {
  // Making a decoder costs more than reading an event.
  const text = getBOMEncoding(bytes) ? decoderFor(bytes).decode(bytes) : bytes.toString();
  return text.startsWith("\ufeff") ? text.replace(/^\ufeff+/, "") : text;
}
