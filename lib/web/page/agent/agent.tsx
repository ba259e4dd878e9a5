import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { HistoryRow } from "../../../app/history.ts";
import { Items } from "../inbox/items.tsx";
import { Icon } from "../parts/icon.tsx";
import { Age, Avatar, Need, TestsBadge, Whereabouts } from "../parts/labels.tsx";
import { Await, Empty } from "../parts/states.tsx";
import type { Who } from "../state/api.ts";
import { linkTo } from "../state/place.ts";
import { NoteField, Queued, StopButton } from "./steering.tsx";
import { Turn } from "./turn.tsx";
import { useTurns } from "./use_turns.ts";

const AT_ONCE = 30;

export function Agent({ who }: { who: Who }): VNode {
  const { row, project, turns } = useTurns(who);
  const [most, setMost] = useState(AT_ONCE);
  return (
    <div class="screen">
      <header class="heading line wrap">
        <a class="button quiet round" href={linkTo("agents")} aria-label="All agents">
          <Icon name="back" />
        </a>
        <Avatar name={project} />
        <div class="grow">
          <h1>{project}</h1>
          <p class="line wrap">
            {row && <Need need={row.need} />}
            <Whereabouts {...row ?? who} />
          </p>
        </div>
        <div class="actions">
          {row && <StopButton row={row} />}
          {(row || turns.data) && (
            <a class="button" href={linkTo("review", who)} data-key="v">
              <Icon name="diff" />Review changes
            </a>
          )}
        </div>
      </header>
      {row && <Items entries={row.items.map((item) => ({ row, item }))} bare />}
      {row && !row.isOver && row.items.length === 0 && <NoteField row={row} />}
      <Queued notes={row?.queued ?? []} />
      <Await loaded={turns}>
        {(all) => (
          <>
            {all.slice(0, most).map((turn, at) => (
              <TurnCard
                key={turn.turn}
                who={who}
                turn={turn}
                isLatest={at === 0}
              />
            ))}
            {all.length > most && (
              <button type="button" onClick={() => setMost(most + AT_ONCE)}>Show earlier turns</button>
            )}
            {all.length === 0 && <Empty icon="note" title="No turn yet">Its first prompt starts one.</Empty>}
          </>
        )}
      </Await>
    </div>
  );
}

function TurnCard({ who, turn, isLatest }: { who: Who; turn: HistoryRow; isLatest: boolean }): VNode {
  const [isOpen, setOpen] = useState(isLatest);
  return (
    <section class="card turn" data-stop tabIndex={-1}>
      <h2>
        <button type="button" class="fold" data-key="o" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="down" />
          <span class="grow">
            <strong>Turn {turn.turn}</strong> {!isOpen && <span class="muted">{turn.prompt}</span>}
          </span>
          {turn.problems.length > 0 && (
            <span class="badge red">
              <Icon name="alert" />Problem
            </span>
          )}
          {!isOpen && turn.problems.length === 0 && <TestsBadge tests={turn.tests} />}
          <Age of={turn.at} />
        </button>
      </h2>
      {isOpen && <Turn who={who} summary={turn} isLatest={isLatest} />}
    </section>
  );
}
