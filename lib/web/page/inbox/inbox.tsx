import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../../base/wording.ts";
import { Empty, MissingMachines } from "../parts/states.tsx";
import { board, owed } from "../state/live.ts";
import { linkTo, place } from "../state/place.ts";
import { keyOf } from "../state/api.ts";
import { Items } from "./items.tsx";

const AT_ONCE = 40;

export function Inbox(): VNode {
  const [{ rows, missing }, { who, params }] = [board.value!, place.value];
  const [most, setMost] = useState(AT_ONCE);
  const all = rows.flatMap((row) => row.items.map((item) => ({ row, item })));
  const linked = all.find(({ row, item }) => keyOf(row) === keyOf(who) && item.id === params.get("item"));
  const entries = linked ? [linked, ...all.filter((one) => one !== linked)] : all;
  const [held, working] = [
    rows.filter(({ need }) => need === "input"),
    rows.filter(({ state }) => state === "working"),
  ];
  const summary = [
    held.length > 0 && `${count(held.length, "agent")} held up`,
    working.length > 0 && `${working.length} working`,
  ];
  return (
    <div class="screen narrow">
      <header class="heading">
        <h1>Inbox</h1>
        <p>{[owed.value > 0 && `${owed.value} for you`, ...summary].filter(Boolean).join(" · ")}</p>
      </header>
      {params.has("item") && !linked && (
        <p class="callout grey">
          <span>
            That item is no longer open. <a href={linkTo("agent", who)}>See what its agent did.</a>
          </span>
        </p>
      )}
      <Items entries={entries.slice(0, most)} linked={linked?.item} />
      {entries.length > most && (
        <button type="button" onClick={() => setMost(most + AT_ONCE)}>Show more ({entries.length - most} left)</button>
      )}
      <MissingMachines />
      {entries.length === 0 && (missing.length > 0
        ? <Empty icon="inbox" title="Nothing known needs you">Not every machine has answered.</Empty>
        : (
          <Empty icon="check" tone="green" title="Nothing needs you">
            Requests, questions and problems show up here as they happen.
          </Empty>
        ))}
    </div>
  );
}
