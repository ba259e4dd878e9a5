/** A `ShellEnv` that holds only these files, by their path under /p. */
export function memoryShellEnv(files: Record<string, string> = {}) {
  const slashed = (path: string) => path.replaceAll("\\", "/").replace(/^\w:|\/$/g, "");
  const all = new Map(Object.entries(files).map(([path, text]) => [`/p/${path}`, text]));
  const list = (dir: string) => {
    const prefix = `${slashed(dir)}/`;
    const inside = [...all.keys()].filter((path) => path.startsWith(prefix));
    return [...new Set(inside.map((path) => path.slice(prefix.length).replace(/\/.*/, "/")))];
  };
  return {
    home: "/h",
    variable: () => undefined,
    gitTopLevel: () => "/p",
    read: (path: string) => all.get(slashed(path)),
    list,
    exists: (path: string) => all.has(slashed(path)) || list(path).length > 0,
  };
}
