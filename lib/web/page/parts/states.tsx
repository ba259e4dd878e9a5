// What a screen shows in place of its content.
import type { ComponentChildren, VNode } from "preact";
import { board, epoch } from "../state/live.ts";
import type { Loaded } from "../state/use_load.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Sentence, type Tone } from "./labels.tsx";

export function Empty(
  { icon, tone = "grey", title, children }: { icon: IconName; tone?: Tone; title: string; children: ComponentChildren },
): VNode {
  return (
    <div class="empty">
      <span class={`emblem ${tone}`}>
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Loading(): VNode {
  return (
    <div class="skeleton" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

export function Await<T>(
  { loaded: { data, error }, children }: { loaded: Loaded<T>; children(data: T): ComponentChildren },
): VNode {
  return (
    <>
      {error && (
        <div class="callout red" role="alert">
          <Icon name="alert" />
          <div>
            <Sentence text={error} />
          </div>
          <button type="button" class="link" onClick={() => epoch.value++}>Try again</button>
        </div>
      )}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}

export function MissingMachines(): VNode {
  return (
    <>
      {board.value?.missing.map((sentence) => (
        <div class="callout amber" key={sentence}>
          <Icon name="alert" />
          <div>
            <Sentence text={sentence} />
          </div>
        </div>
      ))}
    </>
  );
}
