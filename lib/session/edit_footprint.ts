import { dirname } from "node:path";
import type { Delivery } from "../hook/part.ts";
import { once } from "../base/memo.ts";
import { realPath } from "../base/project_root.ts";
import { tempDirs } from "../base/temp_dirs.ts";
import { isWithin } from "../base/within.ts";
import { type Footprint, treesOf } from "./footprint.ts";

export function editFootprint(paths: string[], { adapter, env }: Delivery, root: string): () => Footprint {
  return once(() => {
    const real = paths.map(realPath);
    // A scratch file, a plan or a memory note is nothing to report.
    const isScratch = (path: string): boolean =>
      [...tempDirs(env), ...adapter.scratchDirs(env).map(realPath)].some((dir) => isWithin(path, dir));
    const acts = real.some((path) => !isWithin(path, root) && !isScratch(path));
    return { kind: "edit", trees: treesOf(real.map((path) => dirname(path)), root), paths: real, acts };
  });
}
