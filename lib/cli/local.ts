// All that operations learn of this process.
import type { App, Caller } from "../app/app.ts";
import { type Env, stateDir } from "../base/paths.ts";
import { ancestors } from "../base/processes.ts";

export function localApp(env: Env = process.env): App {
  return { dir: stateDir(env), env, clock: Date.now };
}

export function thisProcess(): Caller {
  return { cwd: process.cwd(), env: process.env, processes: ancestors };
}
