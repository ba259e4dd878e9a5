import { fingerprint } from "../../base/fingerprint.ts";
import { launcher } from "../../base/launcher.ts";
import type { Env } from "../../base/paths.ts";
import type { FooterState, Session } from "../../model/session.ts";
import { quoteWord } from "../../shell/quote.ts";
import type { Store } from "../../store/store.ts";
import { describePeers, footerOf } from "./footer.ts";

/** Asks for the footer on every prompt, and tells of other agents only when that has changed. */
export function footerInstruction(
  store: Store,
  session: Session,
  env: Env,
  now: number,
): { footer: FooterState; toAgent: string[] } {
  const ask = `Answer the request in full. As your last tool call run \`${statusCommand(env)} ` +
    '--task "<the task, in a few words>"` on its own, and append its output to your answer in a code fence.';
  const peers = describePeers(footerOf(store, session, now).peers).join("; ");
  const peersTold = peers && fingerprint(peers);
  const news = peersTold === (session.footer.peersTold ?? "")
    ? []
    : [`Other agents in this repo: ${peers.replace(/\.$/, "") || "none now"}.`];
  return { footer: { ...session.footer, peersTold }, toAgent: [ask, ...news] };
}

/** `share` of the context window is in use, from 0 to 1. */
export function withContextUsed(footer: FooterState, share: number | undefined): FooterState {
  return { ...footer, contextUsed: share === undefined ? undefined : Math.min(100, Math.round(share * 100)) };
}

/** Always a whole path: the agent's shell may have another PATH than the hook has. */
function statusCommand(env: Env): string {
  const line = [...launcher(env, []), "status"].map(quoteWord).join(" ");
  // To PowerShell, a line that starts with a quote is a string and not a call.
  return process.platform === "win32" && line.startsWith("'") ? `& ${line}` : line;
}
