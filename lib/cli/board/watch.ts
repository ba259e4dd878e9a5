import { statSync } from "node:fs";
import { type ExitCode, UsageError } from "../command.ts";
import { withStore } from "../../hook/read_store.ts";
import { viewTurn } from "../turn_view.ts";
import { journalFile } from "../../store/journal.ts";
import { storeFile } from "../../store/store.ts";
import { messageOf } from "../../base/errors.ts";
import { stateDir } from "../../base/paths.ts";
import { oneLine } from "../../base/printable.ts";
import { dismiss } from "../dismiss.ts";
import { jumpTo } from "../../features/attention/jump.ts";
import { type Adapters, readBoard, type Row } from "../../features/attention/rows.ts";
import { detailsOf } from "./details.ts";
import { entriesOf, keyOf } from "./entries.ts";
import { renderFrame } from "./frame.ts";
import type { Key } from "./keys.ts";
import { painted } from "./lines.ts";
import { openScreen, type Screen } from "./screen.ts";
import { EMPTY_VIEW, press, type Reach, update, type View } from "./view.ts";

const STAT_MS = 500;
/** A process that dies changes no file. */
const LIVENESS_MS = 5000;

interface Watch {
  adapters: Adapters;
  screen: Screen;
  view: View;
  rows: Row[];
  reach: Reach;
  files?: StoreFiles;
  readAt: number;
}

interface StoreFiles {
  /** Undefined while there is no store. */
  inode?: number;
  stamp: string;
}

/** Shows the board until the user quits. The store is open only during a read. */
export function watchBoard(adapters: Adapters): Promise<ExitCode> {
  if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === "dumb") {
    throw new UsageError(
      "--watch needs a terminal. For a pipe or a file, use `handback board` or `handback board --json`.",
    );
  }
  return new Promise((resolve, reject) => {
    const finish = (settle: () => void): void => {
      clearInterval(timer);
      watch.screen.close();
      settle();
    };
    const quit = (): void => finish(() => resolve(0));
    const guarded = (work: () => void): void => {
      try {
        work();
      } catch (error) {
        finish(() => reject(error));
      }
    };
    const screen = openScreen({
      keys: (keys) => guarded(() => keys.every((key) => handle(watch, key)) ? draw(watch) : quit()),
      damaged: () => guarded(() => draw(watch)),
      ended: quit,
    });
    const watch: Watch = { adapters, screen, view: EMPTY_VIEW, rows: [], reach: { page: 1, maxScroll: 0 }, readAt: 0 };
    const timer = setInterval(() => guarded(() => poll(watch)), STAT_MS);
    guarded(() => poll(watch));
  });
}

function poll(watch: Watch): void {
  const [before, files] = [watch.files, storeFiles()];
  if (files.stamp === before?.stamp && performance.now() - watch.readAt < LIVENESS_MS) return;
  watch.files = files;
  if (before?.inode !== files.inode && before) {
    const news = files.inode === undefined
      ? "The store is gone. The next hook event starts a new one."
      : "The store was replaced.";
    watch.view = { ...watch.view, notice: before.inode === undefined ? undefined : news };
  }
  read(watch);
  draw(watch);
}

function storeFiles(): StoreFiles {
  const dir = stateDir();
  const files = [storeFile(dir), `${storeFile(dir)}-wal`, journalFile(dir)].map((file) => {
    try {
      return statSync(file, { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  });
  return { inode: files[0]?.ino, stamp: files.map((file) => `${file?.ino} ${file?.size} ${file?.mtimeMs}`).join() };
}

function read(watch: Watch): void {
  try {
    withStore((store) => {
      watch.rows = readBoard(store, watch.adapters, process.env, Date.now());
      watch.view = update(watch.view, { entries: entriesOf(watch.rows), details: [], problem: undefined });
      const index = watch.view.mode === "details"
        ? watch.rows.findIndex((row) => keyOf(row) === watch.view.selected)
        : -1;
      if (index >= 0) {
        watch.view.details = detailsOf(watch.view.entries[index]!, viewTurn(store, watch.rows[index]!.session));
      }
    });
  } catch (error) {
    watch.view = { ...watch.view, problem: `Not up to date. ${oneLine(messageOf(error), 500)}` };
  }
  watch.readAt = performance.now();
}

function draw(watch: Watch): void {
  const frame = renderFrame(watch.view, watch.screen.size(), Date.now());
  watch.reach = frame;
  watch.screen.draw(frame.lines.map(painted));
}

/** Returns false when the key ends the view. */
function handle(watch: Watch, key: Key): boolean {
  const before = watch.view.mode;
  const { view, action } = press(watch.view, key, watch.reach);
  watch.view = view;
  const row = watch.rows.find((row) => keyOf(row) === view.selected);
  if (action === "suspend") watch.screen.suspend();
  if (action === "redraw") watch.screen.forget();
  if (action === "jump") view.notice = jumpTo(row!, watch.adapters, process.env).message;
  if (action === "dismiss") view.notice = dismissRow(row!);
  if (action === "dismiss" || (view.mode === "details" && before !== "details")) {
    watch.view = { ...view, details: [] };
    read(watch);
  }
  // The next key may be in the same chunk, and must move by the new page.
  if (view.mode !== before) draw(watch);
  return action !== "quit";
}

function dismissRow({ session, project, need, inbox }: Row): string {
  if (inbox.length === 0 && ["input", "working", "idle"].includes(need)) return "Nothing to dismiss.";
  try {
    withStore((store) => dismiss(store, session, Date.now()));
    return `Dismissed ${oneLine(project, 40)}.`;
  } catch (error) {
    return `Not dismissed: ${oneLine(messageOf(error), 500)}`;
  }
}
