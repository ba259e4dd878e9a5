import type { VNode } from "preact";
import { focusOnce, isSendKey } from "../parts/composer.tsx";
import type { Who } from "../state/api.ts";
import { type Comment, dropComments, rangeOf, saveComment } from "./comments.ts";

interface Props {
  who: Who;
  comment: Comment;
  isEditing: boolean;
  edit(id: string | undefined): void;
}

/** Every key is saved, so a reload loses nothing. */
export function CommentBox({ who, comment, isEditing, edit }: Props): VNode {
  const remove = (): void => dropComments(who, [comment]);
  function finish(event: Event): void {
    event.preventDefault();
    if (!comment.text.trim()) remove();
    edit(undefined);
  }
  return (
    <div class="comment">
      {isEditing
        ? (
          <textarea
            rows={2}
            ref={focusOnce}
            aria-label="Comment"
            placeholder="What should change? Tap another line to take in more."
            value={comment.text}
            onInput={({ currentTarget }) => saveComment(who, { ...comment, text: currentTarget.value })}
            onKeyDown={(event) => (isSendKey(event) || event.key === "Escape") && finish(event)}
          />
        )
        : <p>{comment.text}</p>}
      <div class="line">
        <small class="grow">On {rangeOf(comment)}</small>
        <button type="button" class="quiet" onClick={remove}>Delete</button>
        {isEditing
          ? <button type="button" class="primary small" onClick={finish}>Done</button>
          : <button type="button" class="quiet" onClick={() => edit(comment.id)}>Edit</button>}
      </div>
    </div>
  );
}
