import { emitKeypressEvents, type Key as Keypress } from "node:readline";

/** A named key such as "up", one typed character, or pasted text, which is never taken for commands. */
export type Key = string | { pasted: string };

const NAMES: Record<string, string> = {
  return: "enter",
  pageup: "page-up",
  pagedown: "page-down",
  "ctrl-b": "page-up",
  "ctrl-f": "page-down",
  "ctrl-n": "down",
  "ctrl-p": "up",
};
/** An Esc that nothing follows for this long is the key, and not the start of a sequence. */
const ESCAPE_MS = 120;

/** Returns the function that stops listening. */
export function onKeys(input: NodeJS.ReadableStream, take: (key: Key) => void): () => void {
  let pasted: string | undefined;
  let isMarkerOpen = false;
  function listener(_: unknown, { name = "", sequence = "", ctrl, meta }: Keypress): void {
    // Deno reports the last character of a paste's markers as a key of its own.
    if (isMarkerOpen && sequence === "~") return void (isMarkerOpen = false);
    isMarkerOpen = /^\x1b\[20[01]$/.test(sequence);
    if (sequence.startsWith("\x1b[200")) pasted = "";
    else if (pasted !== undefined && !sequence.startsWith("\x1b[201")) pasted += sequence;
    else if (pasted !== undefined) pasted = void take({ pasted });
    else if (!/\p{Cc}/u.test(sequence)) take(sequence);
    else if (name === "escape" || (!meta && /^[a-z]+$/.test(name) && name !== "undefined")) {
      const full = ctrl && name.length === 1 ? `ctrl-${name}` : name;
      take(NAMES[full] ?? full);
    }
  }
  emitKeypressEvents(input, { escapeCodeTimeout: ESCAPE_MS } as never);
  input.on("keypress", listener);
  return () => void input.off("keypress", listener);
}
