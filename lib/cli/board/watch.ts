import { answers } from "../../app/answer/answer.ts";
import { stop } from "../../app/answer/steer.ts";
import { board, type BoardRow, merged } from "../../app/board.ts";
import { dismiss, restore } from "../../app/inbox.ts";
import { type Revision, revisionOf } from "../../app/open_store.ts";
import { messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/printable.ts";
import { BOARD_OPTION, runTmux } from "../../base/tmux.ts";
import { clientOf, here } from "../client.ts";
import { type ExitCode, UsageError } from "../command.ts";
import { describeDelivery } from "../delivery_view.ts";
import { localApp } from "../local.ts";
import { jumpOn } from "../machines/jump.ts";
import { followMachines } from "./other_machines.ts";
import type { WholeBoard } from "./read.ts";
import { entriesOf, exactSession, keyOf } from "./entries.ts";
import { renderFrame } from "./frame.ts";
import type { Key } from "./keys.ts";
import { painted } from "./lines.ts";
import { openScreen, type Screen } from "./screen.ts";
import { type Loaded, loadPage } from "./turn_page.ts";
import { EMPTY_VIEW, press, update } from "./view.ts";
import type { Reach, Step, View } from "./view_state.ts";

const STAT_MS = 500;
/** A process that dies changes no file. */
const LIVENESS_MS = 5000;

interface Watch {
  screen: Screen;
  project?: string;
  /** Takes the last dismissal back. */
  restore?(): Promise<unknown>;
  view: View;
  /** This machine's, and all that are shown. */
  here: BoardRow[];
  rows: BoardRow[];
  others: WholeBoard;
  reach: Reach;
  files?: Revision;
  readAt: number;
  /** Pressed, and not yet acted on. */
  keys: Key[];
  busy?: boolean;
  /** What agreeing to the page on the screen does. */
  confirm?: Loaded["confirm"];
}

/** Shows the board until the user quits. The store is open only during a read. */
export function watchBoard(machines: readonly string[], project?: string): Promise<ExitCode> {
  if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === "dumb") {
    throw new UsageError(
      "--watch needs a terminal. For a pipe or a file, use `handback board` or `handback board --json`.",
    );
  }
  // The guard keeps agents from typing into a pane that is marked so.
  const { TMUX_PANE: pane } = process.env;
  if (pane) runTmux(["set-option", "-p", "-t", pane, BOARD_OPTION, String(process.pid)], process.env);
  const ending = new AbortController();
  return new Promise((resolve, reject) => {
    const finish = (settle: () => void): void => {
      ending.abort();
      clearInterval(timer);
      watch.screen.close();
      settle();
    };
    const quit = (): void => finish(() => resolve(0));
    const guarded = async (work: () => unknown): Promise<void> => {
      try {
        await work();
      } catch (error) {
        finish(() => reject(error));
      }
    };
    const screen = openScreen({
      keys: (keys) => guarded(async () => await takeKeys(watch, keys) || quit()),
      damaged: () => guarded(() => draw(watch)),
      ended: quit,
    });
    const reach = { page: 1, maxScroll: 0 };
    const others = { rows: [], missing: [] };
    const watch: Watch = { screen, project, view: EMPTY_VIEW, here: [], rows: [], others, reach, readAt: 0, keys: [] };
    const refresh = (): Promise<void> => guarded(async () => await poll(watch) || quit());
    const timer = setInterval(refresh, STAT_MS);
    refresh();
    followMachines(machines, project, ending.signal, (others) => {
      watch.others = others;
      if (!watch.busy && !ending.signal.aborted) guarded(() => (showRows(watch), draw(watch)));
    });
  });
}

/** Reads the board anew if that is due. Returns false when a key that was pressed meanwhile ends the view. */
async function poll(watch: Watch): Promise<boolean> {
  const [before, files] = [watch.files, revisionOf(localApp())];
  if (watch.busy || (files.stamp === before?.stamp && performance.now() - watch.readAt < LIVENESS_MS)) return true;
  watch.files = files;
  if (before?.inode !== files.inode && before) {
    const news = files.inode === undefined
      ? "The store is gone. The next hook event starts a new one."
      : "The store was replaced.";
    watch.view = { ...watch.view, notice: before.inode === undefined ? undefined : news };
  }
  watch.busy = true;
  await read(watch);
  watch.busy = false;
  return takeKeys(watch, []);
}

async function read(watch: Watch): Promise<void> {
  try {
    watch.here = await here(board, { project: watch.project });
    showRows(watch);
    const view = watch.view = { ...watch.view, problem: undefined };
    const index = view.mode === "details" ? selectedIndex(watch) : -1;
    const row = watch.rows[index];
    if (row && !row.machine) view.page = (await loadPage(row, view.entries[index]!, view)).page;
  } catch (error) {
    watch.view = { ...watch.view, problem: `Not up to date. ${oneLine(messageOf(error), 500)}` };
  }
  watch.readAt = performance.now();
}

function showRows(watch: Watch): void {
  watch.rows = merged(watch.here, watch.others.rows);
  watch.view = update(watch.view, { entries: entriesOf(watch.rows), missing: watch.others.missing });
}

function selectedIndex({ rows, view }: Watch): number {
  return rows.findIndex((row) => keyOf(row) === view.selected);
}

function draw(watch: Watch): void {
  const frame = renderFrame(watch.view, watch.screen.size(), Date.now());
  watch.reach = frame;
  watch.screen.draw(frame.lines.map(painted));
}

/** Acts on keys one at a time. Returns false when one ends the view. */
async function takeKeys(watch: Watch, keys: Key[]): Promise<boolean> {
  watch.keys.push(...keys);
  if (watch.busy) return true;
  watch.busy = true;
  for (let key = watch.keys.shift(); key !== undefined; key = watch.keys.shift()) {
    const before = watch.view.mode;
    const step = press(watch.view, key, watch.reach);
    const { view, action } = step;
    if (action === "quit") return false;
    watch.view = view;
    if (action) await act(watch, step);
    // The next key may be in the same chunk, and must move by the new page.
    if (action || view.mode !== before) draw(watch);
  }
  watch.busy = false;
  draw(watch);
  return true;
}

async function act(watch: Watch, { action, request }: Step): Promise<void> {
  if (action === "suspend") return watch.screen.suspend();
  if (action === "redraw") return watch.screen.forget();
  const { view } = watch;
  if (action === "restore") {
    view.notice = await watch.restore?.().then(() => "It is back.", messageOf) ?? "Nothing has been dismissed here.";
    watch.restore = undefined;
    return read(watch);
  }
  const index = selectedIndex(watch);
  const row = watch.rows[index]!;
  const [call, session] = [clientOf(row.machine), exactSession(row)];
  try {
    if (action === "load") {
      ({ page: view.page, confirm: watch.confirm } = await loadPage(row, view.entries[index]!, view));
    }
    if (action === "jump") view.notice = await jumpOn(row.machine, session, false);
    if (action === "confirm") view.notice = await watch.confirm!();
    if (action === "dismiss") {
      const isOpen = row.owed > 0 || !["input", "working", "idle"].includes(row.need);
      if (isOpen) await call(dismiss, { session });
      if (isOpen) watch.restore = () => call(restore, { session });
      view.notice = isOpen ? `Dismissed ${oneLine(row.project, 40)}. D takes that back.` : "Nothing to dismiss.";
    }
    if (action === "stop") view.notice = oneLine(describeDelivery(await call(stop, { session })), 500);
    if (action === "send") {
      view.notice = "Sending…";
      draw(watch);
      const queue = request!.verb === "reply" && row.state === "working";
      view.notice = oneLine(describeDelivery(await call(answers[request!.verb], { queue, ...request, session })), 500);
    }
  } catch (error) {
    // A reply that could not be sent as it stands is kept, to be mended.
    watch.view = {
      ...view,
      mode: action === "send" && !request?.sendBack ? "answer" : "list",
      notice: oneLine(messageOf(error), 500),
    };
  }
  // A key that was pressed before a question showed does not answer it.
  if (action === "show" || action === "send" || view.mode === "undo") watch.keys = [];
  if (["dismiss", "confirm", "send", "stop"].includes(action!)) await read(watch);
}
