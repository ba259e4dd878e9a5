import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./parts/icon.tsx";
import { Sentence } from "./parts/labels.tsx";
import { request, token } from "./state/api.ts";

const failure = signal<string | undefined>(undefined);
const isPairing = signal(false);

/** Takes the code out of the address, and so out of the browser's history. */
export function pairFromLink(): void {
  const { hash } = location;
  if (!hash.startsWith("#pair=")) return;
  location.replace("#/inbox");
  pair(hash);
}

/** `text` is a short code or a whole link. */
async function pair(text: string): Promise<void> {
  [failure.value, isPairing.value] = [undefined, true];
  try {
    const paired = await request<{ token: string }>("/pair", {
      code: text.trim().replace(/.*#pair=/, ""),
      name: deviceName(),
    });
    // Its old credential would stay in the list, with nobody to use it.
    if (token.value) await request("/api/unpair", {}).catch(() => {});
    token.value = paired!.token;
  } catch (error) {
    failure.value = (error as Error).message;
  }
  isPairing.value = false;
}

function deviceName(): string {
  const first = (...names: string[]): string | undefined => names.find((name) => navigator.userAgent.includes(name));
  const browser = matchMedia("(display-mode: standalone)").matches ? "The app" : first("Firefox", "Chrome", "Safari");
  return `${browser ?? "A browser"} on ${
    first("iPhone", "iPad", "Android", "Mac", "Windows", "Linux") ?? "some device"
  }`;
}

export function Pair(): VNode {
  const [code, setCode] = useState("");
  return (
    <main class="pairing">
      <form class="stack" onSubmit={(event) => (event.preventDefault(), pair(code))}>
        <img src="/icon.svg" alt="" width={56} height={56} />
        <h1>Pair this device</h1>
        <p class="muted">
          Run <code>handback pair</code> where your agents work, and type the code that it shows.
        </p>
        <input
          aria-label="Pairing code"
          placeholder="XXXXX-XXXXX"
          autocomplete="one-time-code"
          autocapitalize="characters"
          spellcheck={false}
          value={code}
          onInput={({ currentTarget }) => setCode(currentTarget.value)}
        />
        <button type="submit" class="primary" disabled={isPairing.value || !code.trim()}>
          {isPairing.value ? "Pairing…" : "Pair"}
        </button>
        {failure.value && (
          <p class="callout red" role="alert">
            <Icon name="alert" />
            <span>
              <Sentence text={failure.value} />
            </span>
          </p>
        )}
      </form>
    </main>
  );
}
