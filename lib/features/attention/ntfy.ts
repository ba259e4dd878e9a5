// Pushes an alert to a phone. Only words and a link travel this way, and never an answer.
import { messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/printable.ts";
import type { Alert } from "../../model/verdict.ts";

const TIMEOUT_MS = 15_000;

/** Throws unless the server has taken it. The message never has the topic, which is as good as a password. */
export async function publish(address: string, alert: Alert, page?: string): Promise<void> {
  const { origin, pathname, username, password } = new URL(address);
  const [, base, topic] = /^(.*\/)([^/]+)\/?$/.exec(pathname)!;
  const { title, body, item: { host, session, id: item } } = alert;
  const query = new URLSearchParams({ host, session, ...item && { item } });
  const place = session ? `${item ? "inbox" : "agent"}?${query}` : "inbox";
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64");
  const failure = await fetch(origin + base, {
    method: "POST",
    headers: username || password ? { Authorization: `Basic ${login}` } : {},
    body: JSON.stringify({
      topic,
      title,
      message: body || title,
      click: page && `${page}/#/${place}`,
      priority: item ? 4 : 3,
    }),
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).then(({ ok, status }) => ok ? undefined : `it answered ${status}`, messageOf);
  if (failure) {
    throw new Error(`The alert did not reach ${origin}: ${oneLine(failure).replace(/\.$/, "")}. Check notify.ntfy.`);
  }
}
