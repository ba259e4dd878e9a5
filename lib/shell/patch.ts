/** The files that an `apply_patch` text adds, changes, deletes or moves to. */
export function patchedFiles(patch: string): string[] {
  const headers = patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.+)$/gm);
  return [...new Set(Array.from(headers, ([, path]) => path!.trim()))];
}

/** The files whose content such a text drops: it removes them, or puts another in their place. */
export function filesDroppedBy(patch: string): { deletes: string[]; replaces: string[] } {
  const named = (headers: string): string[] =>
    Array.from(
      patch.matchAll(new RegExp(`^[ \\t]*\\*\\*\\* (?:${headers}): *(.+)$`, "gm")),
      ([, path]) => path!.trim(),
    );
  const replaces = named("Add File|Move to");
  return { deletes: named("Delete File").filter((path) => !replaces.includes(path)), replaces };
}
