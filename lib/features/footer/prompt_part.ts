import { launcher } from "../../../install/launcher.ts";
import type { Finding } from "../../hook/gate.ts";
import type { Part, Surroundings } from "../../hook/part.ts";
import { quoteWord } from "../../shell/quote.ts";
import { onPath } from "../../base/on_path.ts";
import type { Env } from "../../base/paths.ts";
import { fingerprint } from "../../base/fingerprint.ts";
import { describePeers, footerOf } from "./footer.ts";

/** Asks for the footer on every prompt, and tells of other agents only when that has changed. */
export function footerPromptPart({ store, key, env, now }: Surroundings): Part {
  return {
    name: "footer",
    settle({ session }) {
      const texts = [
        `Answer the request in full. As your last tool call run \`${
          statusCommand(env)
        } --task "<the task, in a few words>"\` ` +
        "on its own, and append its output to your answer in a code fence.",
      ];
      const peers = describePeers(footerOf(store, { key, session }, now).peers).join("; ");
      const mark = peers && fingerprint(peers);
      if (mark !== (session.peersTold ?? "")) texts.push(`Other agents in this repo: ${peers || "none now"}.`);
      session.peersTold = mark;
      return texts.map((text): Finding => ({ kind: "tell-agent", text }));
    },
  };
}

function statusCommand(env: Env): string {
  const words = onPath("handback", env).length > 0 ? ["handback"] : launcher(env, []);
  return [...words, "status"].map(quoteWord).join(" ");
}
