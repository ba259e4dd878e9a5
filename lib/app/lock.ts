import { resolve } from "node:path";
import * as v from "valibot";
import { statOf } from "../base/disk.ts";
import { oneLine } from "../base/printable.ts";
import { projectRoot, realPath } from "../base/project_root.ts";
import { displayPath, isWithin } from "../base/within.ts";
import { localFiles } from "../engine/local_files.ts";
import { readLocks, writeLocks } from "../store/locks.ts";
import type { App } from "./app.ts";
import { AppError } from "./errors.ts";
import { storelessOperation } from "./operation.ts";
import { Text, Texts } from "./schemas.ts";

/** Those of the project around `cwd`, with the config's. */
export const locks = storelessOperation({
  name: "lock",
  input: v.object({ cwd: Text }),
  output: Texts,
  caller: "anyone",
  run: (app, { cwd }) => allLocks(app, projectRoot(cwd)),
});

export const lock = storelessOperation({
  name: "lock",
  input: v.object({ cwd: Text, paths: Texts, lifts: v.boolean() }),
  output: Texts,
  caller: "user",
  async run(app, { cwd, paths, lifts }) {
    const root = projectRoot(cwd);
    const own = readLocks(app.dir, root);
    for (const written of paths) {
      const path = realPath(resolve(cwd, written));
      const [name, shown] = [displayPath(path, root), oneLine(written)];
      if (!isWithin(path, root)) throw new AppError("invalid", `${shown} is outside this project, ${oneLine(root)}.`);
      if (lifts && !Object.hasOwn(own, name)) {
        const why = (await allLocks(app, root)).includes(name)
          ? "is locked by guard.locks; edit the config"
          : "is not locked";
        throw new AppError("not-found", `${shown} ${why}.`);
      }
      if (!lifts && !statOf(path) && !/[*?{]/.test(name)) {
        throw new AppError("invalid", `There is no ${shown}. Name a file or a folder, or give a glob in quotes.`);
      }
      if (lifts) delete own[name];
      else own[name] ??= app.clock();
    }
    await writeLocks(app.dir, root, own);
    return allLocks(app, root);
  },
});

async function allLocks({ env }: App, root: string): Promise<string[]> {
  return Object.keys((await localFiles(env).config(root)).locks ?? {}).sort();
}
