import { Fragment, type VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Icon } from "../parts/icon.tsx";
import type { Output, Who } from "../state/api.ts";
import { CommentBox } from "./comment_box.tsx";
import { commentsOn, dropComments, placeOf, saveComment } from "./comments.ts";
import { LINE_KINDS, linesOf } from "./lines.ts";

interface Props {
  who: Who;
  what: string;
  file: Output<"diff">["files"][number];
  /** Brings more of a long file. */
  loadMore(): void;
}

export function FileDiff(
  { who, what, file: { name, note, modes, hunks, added, removed, more }, loadMore }: Props,
): VNode {
  const lines = useMemo(() => linesOf(hunks), [hunks]);
  const [[isOpen, setOpen], [editing, edit]] = [useState(true), useState<string>()];
  const placed = commentsOn(who).filter((one) => one.file === name && one.what === what).flatMap((comment) => {
    const from = placeOf(comment, lines);
    return from === undefined ? [] : { comment, from, to: from + comment.lines.length - 1 };
  });

  function choose(at: number): void {
    if (getSelection()?.toString()) return;
    const open = placed.find(({ comment }) => comment.id === editing);
    const range = lines.slice(Math.min(at, open?.from ?? at), Math.max(at, open?.from ?? at) + 1);
    // One comment stays within one hunk.
    const grown = range.every(({ number }) => number !== undefined) ? open?.comment : undefined;
    const quoted = (grown ? range : [lines[at]!]).map(({ text, number }) => ({ text, number }));
    const comment = { id: String(Math.random()), what, file: name, text: "", ...grown, lines: quoted };
    dropComments(who, commentsOn(who).filter(({ text }) => !text.trim()));
    saveComment(who, comment);
    edit(comment.id);
  }

  const slash = name.lastIndexOf("/") + 1;
  const change = modes.some((mode) => mode.startsWith("new file"))
    ? "new"
    : modes[0]?.startsWith("deleted")
    ? "deleted"
    : modes.at(-1);
  return (
    <section class="card file" data-stop tabIndex={-1}>
      <h2>
        <button type="button" class="fold" data-key="o" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="down" />
          <span class="path grow">
            <span class="muted">{name.slice(0, slash)}</span>
            {name.slice(slash)}
          </span>
          {change && <span class="badge grey">{change}</span>}
          {added > 0 && <span class="tally green">+{added}</span>}
          {removed > 0 && <span class="tally red">−{removed}</span>}
        </button>
      </h2>
      {isOpen && note && <p class="remark">{note}</p>}
      {isOpen && (
        <div class="lines">
          {lines.map(({ text, number, words }, at) =>
            number === undefined
              ? at > 0 && <div class="hunk" key={at}>{text[0] === "@" ? "⋯" : text}</div>
              : (
                <Fragment key={at}>
                  <div
                    class={`row ${LINE_KINDS[text[0]!] ?? ""} ${
                      placed.some(({ from, to }) => at >= from && at <= to) ? "chosen" : ""
                    }`}
                    onClick={() => choose(at)}
                  >
                    <button type="button" aria-label={`Comment on ${text[0] === "-" ? "removed " : ""}line ${number}`}>
                      {number}
                    </button>
                    <span class="mark">{text[0]}</span>
                    <span>
                      {words?.map(({ value, changed }, index) => changed ? <mark key={index}>{value}</mark> : value) ??
                        text.slice(1)}
                    </span>
                  </div>
                  {placed.filter(({ to, comment }) => to === at && (comment.text || comment.id === editing)).map((
                    { comment },
                  ) => (
                    <CommentBox
                      key={comment.id}
                      who={who}
                      comment={comment}
                      isEditing={comment.id === editing}
                      edit={edit}
                    />
                  ))}
                </Fragment>
              )
          )}
          {more && (
            <p class="remark">
              <button type="button" onClick={loadMore}>Show more of this file</button>
            </p>
          )}
        </div>
      )}
    </section>
  );
}
