import { useEffect, useState } from "preact/hooks";
import { tell } from "./notices.ts";

/** About as long as a person takes to see a change and hold back a tap. */
const SETTLING_MS = 600;

/** Gives the attributes of a button that acts on an agent. */
export type Press = (action: () => unknown) => { "aria-disabled": boolean; onClick(): void };

/** For a moment after a list's `layout` has changed, its buttons do nothing: the tap may have been meant for another. */
export function usePress(layout: unknown): Press {
  const [[settled, setSettled], current] = [useState<string>(), JSON.stringify(layout)];
  useEffect(() => {
    const timer = setTimeout(() => setSettled(current), SETTLING_MS);
    return () => (clearTimeout(timer), setSettled(undefined));
  }, [current]);
  const refuse = (): void => tell({ tone: "blue", title: "The list had just moved", text: "Nothing was sent." });
  return (action) => ({ "aria-disabled": settled !== current, onClick: settled === current ? action : refuse });
}
