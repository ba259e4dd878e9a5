import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as v from "valibot";
import { PROGRAM_TIMEOUT_MS, startable } from "../../lib/base/run_program.ts";
import type { Env } from "../../lib/base/paths.ts";
import { version } from "../../lib/base/version.ts";
import { match, optionalText } from "../common/payload.ts";

const hookSchema = v.object({ key: v.string(), command: optionalText, enabled: v.boolean(), trustStatus: v.string() });
const replySchema = v.object({
  id: v.literal(2),
  result: v.object({ data: v.array(v.object({ hooks: v.array(hookSchema) })) }),
});

export type ListedHook = v.InferOutput<typeof hookSchema>;

/** The hooks that Codex itself sees from `cwd`. It only asks. Undefined when Codex does not answer. */
export async function listHooks(
  program: string,
  cwd: string,
  env: Env,
  withPlugins: boolean,
): Promise<ListedHook[] | undefined> {
  // With plugins on, Codex fetches their catalogue as it starts.
  const args = [...withPlugins ? [] : ["-c", "features.plugins=false"], "app-server"];
  const child = spawn(...startable(program, args, env), { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface({ input: child.stdout });
  const timer = setTimeout(() => lines.close(), PROGRAM_TIMEOUT_MS);
  const send = (message: object): boolean => child.stdin.write(`${JSON.stringify(message)}\n`);
  child.on("error", () => lines.close()).stdin.on("error", () => {});
  try {
    send({ id: 1, method: "initialize", params: { clientInfo: { name: "handback", version } } });
    for await (const line of lines) {
      const message: { id?: number; method?: string } = JSON.parse(line);
      if (message.method) continue;
      if (message.id !== 1) return match(replySchema, message)?.result.data[0]?.hooks;
      send({ method: "initialized" });
      send({ id: 2, method: "hooks/list", params: { cwds: [cwd] } });
    }
    return undefined;
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
    child.stdin.end();
    child.stdout.destroy();
    child.kill();
  }
}
