import type { VNode } from "preact";

const PATHS = {
  inbox:
    "M3 13h5l1.5 3h5L16 13h5M3 13l2.6-7.3A1 1 0 0 1 6.5 5h11a1 1 0 0 1 .9.7L21 13v5a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1z",
  agents: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7.5V12l3 2",
  check: "m5 12.5 4.5 4.5L19 7.5",
  cross: "m6.5 6.5 11 11m0-11-11 11",
  alert: "M12 4 2.5 20h19zM12 10.5v4M12 17.3v.2",
  send: "M12 19V5m-6 6 6-6 6 6",
  back: "m14.5 5-7 7 7 7",
  down: "m6 9.5 6 6 6-6",
  branch:
    "M7 4v11m0 0a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M17 5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5m0 5c0 4-5 3.5-9 5.2",
  diff: "M12 4v9M7.5 8.5h9M7.5 19h9",
  undo: "M8.5 5 4 9.5 8.5 14M4 9.5h11a5 5 0 0 1 0 10h-4",
  redo: "M15.5 5 20 9.5 15.5 14M20 9.5H9a5 5 0 0 0 0 10h4",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  note: "M4 5h16v11h-9l-4 4v-4H4z",
  stop: "M7 5h10a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
