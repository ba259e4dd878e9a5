// The frame around every screen: a sidebar on a desktop, and tabs on a phone.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Agent } from "./agent/agent.tsx";
import { Agents } from "./agent/agents.tsx";
import { Digest } from "./digest.tsx";
import { Inbox } from "./inbox/inbox.tsx";
import { Dialog } from "./parts/dialog.tsx";
import { Icon, type IconName } from "./parts/icon.tsx";
import { Dot, NEEDS } from "./parts/labels.tsx";
import { Notices } from "./parts/notices.tsx";
import { Loading } from "./parts/states.tsx";
import { Review } from "./review/review.tsx";
import { keyOf, request, token } from "./state/api.ts";
import { KEYS } from "./state/keys.ts";
import { board, owed, trouble } from "./state/live.ts";
import { attempt } from "./state/notices.ts";
import { linkTo, place, type Screen } from "./state/place.ts";

const MAX_IN_SIDEBAR = 30;
const TABS: [screen: Screen, label: string, icon: IconName, key: string][] = [
  ["inbox", "Inbox", "inbox", "i"],
  ["agents", "Agents", "agents", "g"],
  ["digest", "Since you left", "clock", "s"],
];

export function Shell(): VNode {
  const { screen, who } = place.value;
  const [showsHelp, setShowsHelp] = useState(false);
  const isOfOne = screen === "agent" || screen === "review";
  return (
    <>
      <nav aria-label="Screens">
        <p class="brand">
          <img src="/icon.svg" alt="" width={24} height={24} />handback
        </p>
        {TABS.map(([tab, label, icon, key]) => (
          <a
            key={tab}
            class="tab"
            href={linkTo(tab)}
            data-key={key}
            aria-current={tab === (isOfOne ? "agents" : screen) ? "page" : undefined}
          >
            <Icon name={icon} />
            <span>{label}</span>
            {tab === "inbox" && owed.value > 0 && <span class="count">{owed}</span>}
          </a>
        ))}
        <div class="roster">
          {board.value?.rows.filter(({ need }) => need !== "ended").slice(0, MAX_IN_SIDEBAR).map((row) => (
            <a
              key={keyOf(row)}
              href={linkTo("agent", row)}
              title={NEEDS[row.need][0]}
              aria-current={isOfOne && keyOf(row) === keyOf(who)}
            >
              <Dot need={row.need} />
              <span>
                <strong>{row.project}</strong> {row.task || row.branch}
              </span>
            </a>
          ))}
        </div>
        <button type="button" class="quiet connection" data-key="?" onClick={() => setShowsHelp(true)}>
          <span class={`dot ${trouble.value ? "amber" : board.value ? "green" : "grey"}`} />
          {trouble.value ? "Offline" : board.value ? "Live" : "Connecting"}
          <kbd>?</kbd>
        </button>
      </nav>
      <main>
        {board.value ? <Content /> : (
          <div class="screen narrow">
            <Loading />
          </div>
        )}
      </main>
      <Notices />
      {showsHelp && <Help onClose={() => setShowsHelp(false)} />}
    </>
  );
}

function Content(): VNode {
  const { screen, who } = place.value;
  if (screen === "agent") return <Agent key={keyOf(who)} who={who} />;
  if (screen === "review") return <Review key={keyOf(who)} who={who} />;
  return screen === "agents" ? <Agents /> : screen === "digest" ? <Digest /> : <Inbox />;
}

function Help({ onClose }: { onClose(): void }): VNode {
  const unpair = () =>
    attempt("Not unpaired", async () => {
      await request("/api/unpair", {});
      token.value = null;
      return { tone: "green", title: "Unpaired" };
    }).then(onClose);
  return (
    <Dialog title="This device" onClose={onClose}>
      <dl class="keys">
        {KEYS.map(([keys, meaning]) => (
          <div key={meaning}>
            <dt>{keys.map((key) => <kbd key={key}>{key}</kbd>)}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <p class="muted">
        It can answer your agents until you unpair it, here or with <code>handback pair --revoke</code>.
      </p>
      <div class="actions">
        <button type="button" onClick={unpair}>Unpair this device</button>
      </div>
    </Dialog>
  );
}
