/** A short mark that tells texts apart. Not for security: it exists because loading crypto is slow. */
export function fingerprint(text: string): string {
  const trimmed = text.trim();
  let hash = 0x811c9dc5;
  for (let i = 0; i < trimmed.length; i++) hash = Math.imul(hash ^ trimmed.charCodeAt(i), 0x01000193);
  return `${trimmed.length.toString(36)}-${(hash >>> 0).toString(36)}`;
}
