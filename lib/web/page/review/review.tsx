import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../../base/wording.ts";
import { sendNote } from "../agent/steering.tsx";
import { useTurns } from "../agent/use_turns.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { Avatar, Problems, TestsBadge, Whereabouts } from "../parts/labels.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { call, exact, type Who } from "../state/api.ts";
import { attempt } from "../state/notices.ts";
import { linkTo, place } from "../state/place.ts";
import { useAction } from "../state/use_load.ts";
import { commentsOn, dropComments, promptOf, rangeOf } from "./comments.ts";
import { Files } from "./files.tsx";
import { UndoDialog } from "./undo.tsx";

export function Review({ who }: { who: Who }): VNode {
  const { row, project, turns } = useTurns(who);
  const [undoing, setUndoing] = useState<{ turn?: number }>();
  const [all, asked] = [turns.data ?? [], place.value.params.get("turn")];
  const open = all.find(({ open }) => open);
  const turn = asked === "all"
    ? undefined
    : all.find(({ turn, changed }) => asked ? turn === Number(asked) : changed.length > 0) ?? all[0];
  return (
    <div class="screen">
      <header class="heading line wrap">
        <a class="button quiet round" href={linkTo("agent", who)} aria-label="This agent's turns">
          <Icon name="back" />
        </a>
        <Avatar name={project} />
        <div class="grow">
          <h1>Review {project}</h1>
          <p class="line wrap">
            <Whereabouts {...row ?? who} />
            {all[0] && <TestsBadge tests={(turn ?? all[0]).tests} />}
          </p>
        </div>
        <div class="actions">
          {turn && turn.undone.length < Math.max(1, turn.changed.length) && (
            <button
              type="button"
              onClick={() => setUndoing({ turn: turn.turn })}
            >
              <Icon name="undo" />Undo
            </button>
          )}
          {all.some(({ undone }) => undone.length > 0) && (
            <button type="button" onClick={() => setUndoing({})}>
              <Icon name="redo" />Redo
            </button>
          )}
          <button type="button" onClick={() => copyEvidence(who)}>
            <Icon name="copy" />Copy evidence
          </button>
        </div>
      </header>
      <Await loaded={turns}>
        {() =>
          all.length === 0 ? <Empty icon="diff" title="No turn yet">There is nothing to review.</Empty> : (
            <>
              <label class="select">
                <select
                  aria-label="Changes of"
                  value={turn?.turn ?? "all"}
                  onChange={({ currentTarget: { value } }) =>
                    location.hash = linkTo("review", who, value === "all" ? value : Number(value))}
                >
                  {all.map(({ turn, prompt }) => (
                    <option key={turn} value={turn}>Turn {turn}: {prompt.slice(0, 90)}</option>
                  ))}
                  <option value="all">The whole session</option>
                </select>
                <Icon name="down" />
              </label>
              {turn && turn.undone.length > 0 && (
                <p class="callout blue">
                  <Icon name="undo" />
                  <span>You have undone {count(turn.undone.length, "file")} of this turn.</span>
                </p>
              )}
              <Problems problems={turn?.problems ?? []} />
              <Files
                key={turn?.turn}
                who={who}
                which={turn ? { turn: turn.turn } : { all: true }}
                version={[turn ?? all, (turn ?? open) === open && row]}
              />
            </>
          )}
      </Await>
      <Outbox who={who} project={project} />
      {undoing && <UndoDialog who={who} turn={undoing.turn} onClose={() => setUndoing(undefined)} />}
    </div>
  );
}

/** All unsent comments, also those on other turns and on lines that have changed since. */
function Outbox({ who, project }: { who: Who; project: string }): VNode | null {
  const comments = commentsOn(who).filter(({ text }) => text.trim());
  const [[busy, run], [isListed, setListed]] = [useAction(), useState(false)];
  const send = () => run(async () => await sendNote(who, project, promptOf(comments)) && dropComments(who, comments));
  return comments.length === 0 ? null : (
    <div class="outbox line">
      <button type="button" class="quiet" onClick={() => setListed(true)}>
        <Icon name="note" />
        {count(comments.length, "comment")}
      </button>
      <button type="button" class="primary" disabled={busy} onClick={send}>
        <Icon name="send" />Send to the agent
      </button>
      {isListed && (
        <Dialog title="Comments to send" onClose={() => setListed(false)}>
          {comments.map((comment) => (
            <div class="stack" key={comment.id}>
              <div class="line">
                <small class="grow">{comment.file}, {rangeOf(comment)} ({comment.what})</small>
                <button type="button" class="quiet" onClick={() => dropComments(who, [comment])}>Delete</button>
              </div>
              <pre class="code">{comment.lines.map(({ text }) => text).join("\n")}</pre>
              <p>{comment.text}</p>
            </div>
          ))}
        </Dialog>
      )}
    </div>
  );
}

function copyEvidence(who: Who): Promise<boolean> {
  return attempt("Not copied", async () => {
    const text = call(who.machine, "evidence", exact(who)).then(({ markdown }) =>
      new Blob([markdown], { type: "text/plain" })
    );
    // Safari lets a page write only during the tap, so the clipboard is given a promise.
    await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
    return { tone: "green", title: "Evidence copied", text: "It is Markdown for a pull request." };
  });
}
