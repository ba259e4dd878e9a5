// What became of the user's actions.
import { signal } from "@preact/signals";
import type { Delivery } from "../../../model/user_answer.ts";
import { Unreachable } from "./api.ts";
import { epoch } from "./live.ts";

const SHOWN_MS = 6000;

export interface Notice {
  tone: "green" | "blue" | "red";
  title: string;
  text?: string;
  action?: { label: string; run(): unknown };
}

export const notices = signal<Notice[]>([]);

/** A failure stays until it is closed. */
export function tell(notice: Notice): void {
  notices.value = [
    ...notices.value.filter(({ tone, text }) => tone === "red" && text !== notice.text).slice(-2),
    notice,
  ];
  if (notice.tone !== "red") setTimeout(() => close(notice), SHOWN_MS);
}

export function close(notice: Notice): void {
  notices.value = notices.value.filter((one) => one !== notice);
}

/** Tells of the outcome, and says whether it went well. `failed` is the title for a refusal. */
export async function attempt(failed: string, action: () => Promise<Notice>): Promise<boolean> {
  const notice = await action().catch((error: Error): Notice =>
    error instanceof Unreachable
      ? { tone: "red", title: "Not confirmed", text: `${error.message} Once it is back, look before you try again.` }
      : { tone: "red", title: failed, text: error.message }
  );
  tell(notice);
  epoch.value++;
  return notice.tone !== "red";
}

export function deliver(to: string, sending: Promise<Delivery>): Promise<boolean> {
  return attempt(`Not delivered to ${to}`, async () => {
    const { delivered, queued, why } = await sending;
    if (!delivered && !queued) throw new Error(why);
    return {
      tone: delivered ? "green" : "blue",
      title: `${delivered ? "Delivered to" : "Queued for"} ${to}`,
      text: why,
    };
  });
}
