import type { Env } from "../base/paths.ts";
import type { HostProcess } from "../base/processes.ts";
import type { Store } from "../store/store.ts";

/** What operations run against. It holds nothing open, so one value serves a process of any age. */
export interface App {
  /** The state folder. */
  dir: string;
  env: Env;
  clock(): number;
}

/** Who asks, as far as the front end can tell. A paired browser has no folder, no variables and no processes. */
export interface Caller {
  /** Where relative paths start, and whose project is meant when no session is named. */
  cwd?: string;
  env: Env;
  /** Those that it runs under. */
  processes(): HostProcess[];
}

export interface Call extends App {
  caller: Caller;
}

/** One call, with the store open for as long as it lasts. */
export interface Context extends Call {
  store: Store;
}
