// The files of a past session, as far as its edits spell them out.
import { isWithin } from "../base/within.ts";
import { ABSENT, type Content, hasBytes } from "../model/content.ts";
import type { Edit, Swap } from "../model/event.ts";
import type { Change, OwnFile } from "../model/workspace.ts";

/** A session may rewrite large files thousands of times. Past this many characters, the oldest texts are forgotten. */
const MAX_CHARACTERS = 16 * 1024 * 1024;

interface Text {
  text: string;
  /** The passages that later edits showed to have been in the file all along. */
  found: string[];
  /** How many of those `text` has. */
  has: number;
}

type Edited = Pick<Change, "path" | "before" | "after" | "at" | "call">;

export class ToldFiles {
  readonly own = new Map<string, OwnFile>();
  /** Since the last scan. */
  readonly edits: Edited[] = [];
  /** Since the last scan, a command or the user may have made a commit. */
  mayHaveCommitted = false;
  readonly #texts = new Map<string, Text>();
  #versions = 0;
  #characters = 0;

  constructor(readonly root: string) {}

  /** `original` is what its one file held, or null if the edit made it. */
  apply(edit: Edit, original: string | null | undefined, call: string, at: number): void {
    for (const path of edit.paths.filter((one) => isWithin(one, this.root))) {
      const swaps = edit.swaps?.filter((swap) => swap.path === path) ?? [];
      const last = this.own.get(path);
      const isMade = original === null || isAddedBy(edit, path);
      const before = last && (swaps.length > 0 || typeof original !== "string")
        ? last.current
        : isMade
        ? ABSENT
        : this.#version(original ?? (swaps.length > 0 ? "" : undefined));
      const after = edit.deletes?.includes(path)
        ? ABSENT
        : swaps.length > 0
        ? this.#swapped(before, swaps)
        : this.#version(edit.replaces?.includes(path) ? writtenBy(edit, path) : undefined);
      this.own.set(path, {
        tree: this.root,
        origin: last?.origin ?? before,
        authored: after,
        current: after,
        stamp: "",
      });
      this.edits.push({ path, before, after, at, call });
    }
  }

  /** Two versions of a file can be compared only if the same parts of both are known. */
  textOf(path: string, content: Content): string | undefined {
    if (!hasBytes(content)) return "";
    const known = this.#texts.get(content.id);
    const current = this.own.get(path)?.current;
    const latest = current && hasBytes(current) ? this.#texts.get(current.id) : undefined;
    const isPart = known?.found[0] === "";
    return known && (!isPart || !latest || latest.found === known.found) ? wholeOf(known) : undefined;
  }

  #swapped(before: Content, swaps: Swap[]): Content {
    const known = hasBytes(before) ? this.#texts.get(before.id) : undefined;
    const found = known?.found ?? [""];
    let text = known ? wholeOf(known) : "";
    for (const { old, new: replacement, all } of swaps) {
      if (!text.includes(old)) text += `\n${found[found.push(old) - 1]}`;
      text = all ? text.replaceAll(old, () => replacement) : text.replace(old, () => replacement);
    }
    return this.#version(text, found);
  }

  /** An empty first passage marks a file of which only parts are known. */
  #version(text: string | undefined, found: string[] = text === "" ? [""] : []): Content {
    const id = `${++this.#versions}`;
    if (text !== undefined) this.#texts.set(id, { text, found, has: found.length });
    this.#characters += text?.length ?? 0;
    for (const [oldest, one] of this.#texts) {
      if (this.#characters <= MAX_CHARACTERS) break;
      this.#characters -= one.text.length;
      this.#texts.delete(oldest);
    }
    return { kind: "file", id };
  }
}

function wholeOf({ text, found, has }: Text): string {
  return [text, ...found.slice(has)].join("\n");
}

function patchOf({ input }: Edit): string | undefined {
  const texts = typeof input === "string" ? [input] : Object.values(input ?? {});
  return texts.find((text) => typeof text === "string" && text.startsWith("*** Begin Patch"));
}

function addedSection(edit: Edit, path: string): string | undefined {
  return patchOf(edit)?.split(/^\*\*\* /m)
    .find((part) => part.startsWith("Add File:") && path.endsWith(/: *(?:\.\/)?(.*)/.exec(part)![1]!.trim()));
}

function isAddedBy(edit: Edit, path: string): boolean {
  return edit.replaces?.includes(path) === true && addedSection(edit, path) !== undefined;
}

function writtenBy(edit: Edit, path: string): string | undefined {
  const input = (edit.input ?? {}) as Record<string, unknown>;
  const text = input.content ?? input.file_text;
  return typeof text === "string" ? text : addedSection(edit, path)?.replace(/^.*\n/, "").replace(/^\+/gm, "");
}
