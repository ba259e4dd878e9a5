// All that is needed to decide on a request: the whole command or diff, and what it would cost.
import type { VNode } from "preact";
import type { BoardRow } from "../../../app/board.ts";
import { Icon } from "../parts/icon.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { LINE_KINDS } from "../review/lines.ts";

export type Item = BoardRow["items"][number];

export function Request({ item }: { item: Item }): VNode {
  const { heading, body, loss } = partsOf(item);
  if (/^Allow exit_?plan_?mode$/i.test(heading) && body.startsWith("plan: ")) {
    return (
      <>
        <h2>Carry out this plan?</h2>
        <div class="code">
          <Markdown text={body.replace("plan: ", "")} />
        </div>
      </>
    );
  }
  return (
    <>
      <h2>{heading}</h2>
      {/^(?:@@|\*\*\* )/.test(body)
        ? (
          <pre class="code patch" tabIndex={0}>
            {body.replace(/^@@\n/, "").split("\n").map((line, at) => <span key={at} class={LINE_KINDS[line[0]!]}>{line + "\n"}</span>)}
          </pre>
        )
        : body && <pre class="code command">{body}</pre>}
      {loss && (
        <p class="callout red">
          <Icon name="alert" />
          <span>This would cost {loss}.</span>
        </p>
      )}
    </>
  );
}

/** Takes out of the title only what is shown beside it. */
function partsOf({ title, detail, reason }: Item): { heading: string; body: string; loss?: string } {
  const [asked = title, cost, ...rest] = reason === "guard" ? title.split(" (it would cost ") : [];
  if (rest.length > 0) return { heading: title, body: detail };
  const loss = cost?.slice(0, -1);
  if (loss && asked.startsWith("Stopped: ")) {
    // The detail's last line names the command line's way to approve.
    const body = detail.split("\n").slice(0, -1).join("\n") || asked.replace("Stopped: ", "");
    return { heading: "The guard stopped this. Allow it once?", body, loss };
  }
  const [, lead, subject] = /^(Allow \S+): (.+?)…?$/.exec(asked) ?? [];
  const isRepeated = subject && detail.trim().replace(/\s+/g, " ").startsWith(subject);
  return {
    heading: !isRepeated ? asked : lead === "Allow Bash" ? "Run this command?" : `${lead}?`,
    body: detail,
    loss,
  };
}
