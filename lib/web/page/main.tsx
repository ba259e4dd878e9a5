import { effect } from "@preact/signals";
import { render, type VNode } from "preact";
import { Pair, pairFromLink } from "./pair.tsx";
import { Shell } from "./shell.tsx";
import { trackAbsence } from "./state/absence.ts";
import { token } from "./state/api.ts";
import { onKey } from "./state/keys.ts";
import { goLive, owed } from "./state/live.ts";

function Page(): VNode {
  return token.value ? <Shell /> : <Pair />;
}

pairFromLink();
addEventListener("hashchange", pairFromLink);
addEventListener("keydown", onKey);
goLive();
trackAbsence();
effect(() => {
  document.title = owed.value > 0 ? `(${owed.value}) handback` : "handback";
  navigator.setAppBadge?.(owed.value).catch(() => {});
});
render(<Page />, document.body);
