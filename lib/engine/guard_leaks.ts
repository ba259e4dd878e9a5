import type { GuardEnv } from "../features/guard/guard_env.ts";
import type { GuardFinding } from "../features/guard/rule.ts";
import type { Edit, EventOf } from "../model/event.ts";
import type { Script } from "../shell/model.ts";
import { mayPrintSecret } from "../shell/may_print_secret.ts";
import type { CallContext } from "./context.ts";

/** Most commands can let no secret out, and for those no value is read. */
const MAY_LEAK = /^(?:git|gh|glab|npm|pnpm|yarn|bun|tee|apply_patch|py|python[\d.]*|php|ruby|busybox|caddy|.*serve.*)$/;
const LEAKING_WORD = /^(?:add|commit|publish|create|edit|comment|upload|review|note|-S)$|http|serve/i;

export async function leaksOf(
  { event, files, adapter }: CallContext<EventOf<"tool-start">>,
  { script, edit }: { script?: Script; edit?: Edit },
  guardEnv: GuardEnv,
  ignore: string[],
): Promise<GuardFinding[]> {
  const { call: { name, tool }, cwd } = event;
  const hidesOutput = adapter?.replacesOutput(event) ?? true;
  const showsFailures = adapter?.showsFailures === true;
  const mayLeak = edit || !hidesOutput || (showsFailures && script && mayPrintSecret(script)) ||
    script?.calls.some(({ program, args, redirects }) =>
      redirects.some(({ target }) => !target.text.startsWith("/dev/")) ||
      (MAY_LEAK.test(program) && (/tee|serve/.test(program) || args.some(({ text }) => LEAKING_WORD.test(text))))
    );
  if (!mayLeak) return [];
  const { leaksOfCommand, leaksOfEdit, leaksOfRead } = await import("../features/guard/secret_leaks.ts");
  const leakContext = {
    guardEnv,
    hidesOutput,
    showsFailures,
    secrets: await files.secrets({ root: guardEnv.root, cwd, ignore }),
  };
  if (script) return leaksOfCommand(script, leakContext);
  return edit
    ? leaksOfEdit(name, edit, leakContext)
    : leaksOfRead(name, "reads" in tool && tool.reads || [], leakContext);
}
