// Where the user is, which the address's fragment holds.
import { signal } from "@preact/signals";
import type { Who } from "./api.ts";

export type Screen = "inbox" | "agents" | "agent" | "review" | "digest";

function read(): { screen: string; who: Who; params: URLSearchParams } {
  const [, screen = "inbox", query] = /^#\/(\w+)\??(.*)/.exec(location.hash) ?? [];
  const params = new URLSearchParams(query);
  const who = { machine: params.get("machine"), host: params.get("host") ?? "", session: params.get("session") ?? "" };
  return { screen, who, params };
}

export const place = signal(read());

addEventListener("hashchange", () => {
  place.value = read();
  scrollTo(0, 0);
});

export function linkTo(screen: Screen, who?: Who, turn?: number | "all"): string {
  if (!who) return `#/${screen}`;
  const { machine, host, session } = who;
  return `#/${screen}?${new URLSearchParams({
    host,
    session,
    ...machine && { machine },
    ...turn !== undefined && { turn: String(turn) },
  })}`;
}
