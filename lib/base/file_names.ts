// A file's name is any bytes. In a string, each high byte of a name that is not UTF-8 is a private-use character.
const FIRST_STAND_IN = 0xef00;
const STAND_IN = /[\uef80-\uefff]/;

export function nameFromBytes(bytes: Buffer): string {
  const text = bytes.toString();
  if (!STAND_IN.test(text) && (!text.includes("\ufffd") || Buffer.from(text).equals(bytes))) return text;
  return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : FIRST_STAND_IN + byte)).join("");
}

/** The names in a list that has a zero byte after each. */
export function namesFromBytes(bytes: Buffer): string[] {
  const text = bytes.toString();
  if (!/[\uef80-\uefff\ufffd]/.test(text)) return text.split("\0").filter(Boolean);
  return bytes.toString("latin1").split("\0").filter(Boolean).map((name) => nameFromBytes(Buffer.from(name, "latin1")));
}

export function isRawName(path: string): boolean {
  return STAND_IN.test(path);
}

/** `path` as the file system knows it. */
export function onDisk(path: string): string | Buffer {
  if (!isRawName(path)) return path;
  return Buffer.concat(
    Array.from(path, (one) => Buffer.from(isRawName(one) ? Buffer.of(one.charCodeAt(0) - FIRST_STAND_IN) : one)),
  );
}
