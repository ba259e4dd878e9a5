/** The files that an `apply_patch` text adds, changes, deletes or moves to. */
export function patchedFiles(patch: string): string[] {
  const headers = patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.+)$/gm);
  return [...new Set(Array.from(headers, ([, path]) => path!.trim()))];
}
