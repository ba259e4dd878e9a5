import { sessionIds } from "./sessions.ts";
import type { Store } from "./store.ts";

const MIN_ID_LENGTH = 6;
/** A version 7 UUID begins with its millisecond, and a shorter start is soon shared by the sessions after it. */
const TIME_OF_UUID = /^[\da-f]{8}-[\da-f]{4}(?=-7)/;

/** For each stored session's id, a start that every command accepts. */
export function shortIdsIn(store: Store): Map<string, string> {
  return shortIds(sessionIds(store));
}

/** For each id, a start that no other has. */
export function shortIds(ids: readonly string[]): Map<string, string> {
  const sorted = [...new Set(ids)].sort();
  return new Map(sorted.map((id, index) => {
    let length = TIME_OF_UUID.exec(id)?.[0].length ?? MIN_ID_LENGTH;
    const isShared = (other?: string): boolean => other?.startsWith(id.slice(0, length)) ?? false;
    while (length < id.length && (isShared(sorted[index - 1]) || isShared(sorted[index + 1]))) length++;
    return [id, id.slice(0, length)];
  }));
}
