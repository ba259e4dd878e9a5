// Dismisses items, takes that back, and lists what has been settled. The open items are in the board's rows.
import { basename } from "node:path";
import * as v from "valibot";
import { loadAdapters } from "../../adapters/hosts.ts";
import { oneLine } from "../base/printable.ts";
import { InboxItem } from "../features/attention/inbox_item.ts";
import { treeOf } from "../features/attention/location.ts";
import { readBoard, rowOf } from "../features/attention/rows.ts";
import { settle } from "../features/attention/settle.ts";
import type { OwedItem, SettledItem } from "../model/attention.ts";
import type { Session } from "../model/session.ts";
import { allSessions, updateSession } from "../store/sessions.ts";
import { dropSettled, settledItems } from "../store/settled_items.ts";
import { shortIdsIn } from "../store/short_ids.ts";
import type { Context } from "./app.ts";
import { AppError } from "./errors.ts";
import { sessionFor } from "./find_session.ts";
import { operation } from "./operation.ts";
import { IN_PROJECT, isInProject } from "./project.ts";
import { SessionName, Switch, Text, Time, WHOSE } from "./schemas.ts";

/** One session, the agents of a project, or with `all` every agent. `item` narrows that to one item. */
const Which = v.pipe(
  v.object({ session: v.optional(SessionName), ...IN_PROJECT, all: Switch, item: v.optional(Text) }),
  v.check(({ session, project, all, item }) => Boolean(session ?? project ?? item ?? all), "Name what is meant"),
);
export type Which = v.InferOutput<typeof Which>;

/** The ids of the items. */
const Moved = v.array(v.object({ id: Text }));

const Settled = v.object({
  ...InboxItem.entries,
  ...WHOSE,
  project: Text,
  settled: v.picklist(["answered", "dismissed", "resolved"]),
  settledAt: Time,
});
export type Settled = v.InferOutput<typeof Settled>;

/** Without `item`, a stale or ended agent also leaves the board. */
export const dismiss = operation({
  name: "dismiss",
  input: Which,
  output: Moved,
  caller: "anyone",
  async run(context, { session, project, item }) {
    const { store, env, clock } = context;
    const [adapters, at] = [await loadAdapters(), clock()];
    const sessions = session === undefined
      ? readBoard(store, adapters, env, at).map((row) => row.session).filter(isInProject(project))
      : [sessionFor(context, session)];
    const moved: { id: string }[] = [];
    for (const { key } of sessions) {
      updateSession(store, key, (latest) => {
        const { attention } = latest;
        const picked = ({ id }: { id: string }): boolean => item === undefined || isSameId(id, item);
        const shown = rowOf(latest, adapters, env, at).inbox.filter(picked);
        const ofState = shown.filter(({ id }) => !attention.items.some((one) => one.id === id))
          .map(({ id, kind, title, reason }): SettledItem => ({
            id,
            kind,
            title,
            reason,
            detail: "",
            how: "dismissed",
            at,
            ofState: true,
          }));
        const settled = [...settle(attention, picked, "dismissed", at).settled ?? [], ...ofState];
        moved.push(...settled.map(({ id }) => ({ id })));
        return {
          ...latest,
          attention: {
            ...attention,
            items: attention.items.filter((one) => !picked(one)),
            settled,
            dismissed: [...attention.dismissed?.slice(-50) ?? [], ...ofState.map(({ id }) => id)],
            unfinished: attention.unfinished && item !== undefined &&
              !shown.some(({ reason }) => reason === "unfinished"),
            dismissedAt: item === undefined ? at : attention.dismissedAt,
          },
        };
      });
    }
    return moved;
  },
});

/** Brings back one settled item, or else all that the latest dismissal took. */
export const restore = operation({
  name: "restore",
  input: Which,
  output: Moved,
  caller: "anyone",
  run(context, which) {
    const { store } = context;
    const found = sessionsOf(context, which).flatMap(({ key }) => settledItems(store, key).map((one) => ({ key, one })))
      .filter(({ one }) => which.item === undefined ? one.how === "dismissed" : isSameId(one.id, which.item));
    const latest = found.reduce((most, { one }) => Math.max(most, one.at), 0);
    const chosen = found.filter(({ one }) => one.at === latest);
    if (which.item !== undefined && which.session !== undefined && chosen.length === 0) {
      throw new AppError("not-found", `That session has no settled item "${oneLine(which.item, 40)}".`);
    }
    for (const { key, one: { how: _how, at, ofState, ...item } } of chosen) {
      updateSession(store, key, ({ attention, ...session }) => {
        dropSettled(store, key, item.id);
        const isBack = ofState || attention.items.some(({ title }) => title === item.title);
        return {
          ...session,
          attention: {
            ...attention,
            items: isBack ? attention.items : [...attention.items, { ...item, followedBy: undefined } as OwedItem],
            dismissed: attention.dismissed?.filter((id) => id !== item.id),
            unfinished: attention.unfinished || (item.reason === "unfinished" && at >= session.turn.promptedAt),
            dismissedAt: attention.dismissedAt === at ? undefined : attention.dismissedAt,
          },
        };
      });
    }
    return chosen.map(({ one: { id } }) => ({ id }));
  },
});

/** The latest first. */
export const settled = operation({
  name: "settled",
  input: v.object(IN_PROJECT),
  output: v.array(Settled),
  caller: "anyone",
  run(context, input) {
    const ids = shortIdsIn(context.store);
    return sessionsOf(context, input).flatMap((session) =>
      settledItems(context.store, session.key).map(({ id, kind, title, detail, reason, how, at }): Settled => ({
        ...{ id, kind, title, detail, reason, options: [] },
        ...{ session: session.id, shortId: ids.get(session.id)!, host: session.host, machine: null, cwd: session.root },
        project: basename(treeOf(session)),
        settled: how,
        settledAt: new Date(at).toISOString(),
      }))
    ).sort((a, b) => b.settledAt.localeCompare(a.settledAt));
  },
});

function sessionsOf(context: Context, { session, project }: Which): Session[] {
  return session === undefined
    ? allSessions(context.store).filter(isInProject(project))
    : [sessionFor(context, session)];
}

function isSameId(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
