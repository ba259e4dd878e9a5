const ONLY_AN_ENDING = /^\*\*\/\*(\.\w+)$/;

/** Whether a relative path fits any of `globs`. The library is loaded only for one that names more than an ending. */
export async function globMatcher(globs: readonly string[]): Promise<(path: string) => boolean> {
  const endings = globs.flatMap((glob) => ONLY_AN_ENDING.exec(glob)?.[1] ?? []);
  if (endings.length === globs.length) return (path) => endings.some((ending) => path.endsWith(ending));
  const { default: picomatch } = await import("picomatch");
  return picomatch(globs.map((glob) => glob.replace(/\/$/, "/**")), { dot: true });
}
