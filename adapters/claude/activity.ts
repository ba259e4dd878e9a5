import { join } from "node:path";
import type { Session } from "../../lib/model/session.ts";
import { headOf } from "../../lib/base/json_lines.ts";
import type { Env } from "../../lib/base/paths.ts";
import { userDir } from "./paths.ts";

/** Claude Code keeps a file for each process. It is undocumented, so anything unexpected in it says nothing. */
export function activity({ id, attention: { process } }: Session, env: Env): "busy" | "waiting" | "idle" | undefined {
  const text = process ? headOf(join(userDir(env), "sessions", `${process.pid}.json`), 4096) : "";
  if (!text.includes(JSON.stringify(id))) return undefined;
  return /"status":\s*"(busy|waiting|idle)"/.exec(text)?.[1] as "busy" | "waiting" | "idle" | undefined;
}
