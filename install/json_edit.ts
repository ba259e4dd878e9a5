// Splices at the offsets of jsonc-parser's tree. Its own `modify` reformats neighbouring lines and drops comments.
import { findNodeAtLocation, type JSONPath, type Node } from "jsonc-parser";
import { jsonTree, member } from "./json_tree.ts";

const LINE_BREAK = /\r\n|\r|\n/;
// All that can stand between two values, so no string can confuse it.
const COMMENT_OR_COMMA = /\/\/[^\r\n]*|\/\*[^]*?\*\/|,/g;

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = jsonTree(text);
  return root && findNodeAtLocation(root, path);
}

/** Gives a text with no JSON in it an empty object. */
export function withRoot(text: string): string {
  if (jsonTree(text)) return text;
  const eol = lineEnding(text);
  return `${text}${/^\ufeff?$|[\r\n]$/.test(text) ? "" : eol}{}${eol}`;
}

/** Sets a key of the object at `path`: in place if it is there, else last. */
export function setKey(text: string, path: JSONPath, key: string, value: unknown): string {
  const object = nodeAt(text, path)!;
  const old = member(object, key);
  if (!old) return append(text, object, value, key);
  return old.value === value ? text : splice(text, old.offset, endOf(old), JSON.stringify(value));
}

export function pushItem(text: string, path: JSONPath, value: unknown): string {
  return append(text, nodeAt(text, path)!, value);
}

/** Removes the item or key at `path`, and one comma. The comments around it stay. */
export function remove(text: string, path: JSONPath): string {
  const value = nodeAt(text, path)!;
  const node = value.parent!.type === "property" ? value.parent! : value;
  const parent = node.parent!;
  const siblings = parent.children!;
  const at = siblings.indexOf(node);
  const previous = siblings[at - 1];
  const commaAfter = commaIn(text, endOf(node), siblings[at + 1]?.offset ?? endOf(parent) - 1);
  const commaBefore = previous && commaAfter === undefined ? commaIn(text, endOf(previous), node.offset) : undefined;
  const before = without(text.slice(0, node.offset), commaBefore);
  const after = without(text, commaAfter).slice(endOf(node));
  const kept = before.replace(/[\r\n][ \t\r\n]*$/, "");
  if (siblings.length === 1 && before.trimEnd().length === parent.offset + 1 && /^\s*[\]}]/.test(after)) {
    return before.trimEnd() + after.trimStart();
  }
  if (kept !== before && /^[ \t]*[\r\n]/.test(after)) return kept + after;
  return previous && kept === before ? before.trimEnd() + after : before + after.replace(/^[ \t]+/, "");
}

/** Whether the object or array at `path` holds nothing, not even a comment. */
export function isBare(text: string, path: JSONPath): boolean {
  const node = nodeAt(text, path);
  return node?.children !== undefined && text.slice(node.offset + 1, endOf(node) - 1).trim() === "";
}

function append(text: string, parent: Node, value: unknown, key?: string): string {
  const last = parent.children!.at(-1);
  const gapStart = last ? endOf(last) : parent.offset + 1;
  const gap = text.slice(gapStart, endOf(parent) - 1);
  const hasTrailingComma = commaIn(text, gapStart, gapStart + gap.length) !== undefined;
  // After any comment, which so stays beside what it describes.
  const lastMark = [...gap.matchAll(COMMENT_OR_COMMA)].at(-1);
  const at = gapStart + (lastMark ? lastMark.index + lastMark[0].length : 0);
  let added = key === undefined ? "" : `${JSON.stringify(key)}:`;
  let closing = "";
  if (isOneLine(text, parent)) {
    added += JSON.stringify(value);
  } else {
    const eol = lineEnding(text);
    const unit = indentUnit(text, parent);
    const outer = indentAt(text, parent.offset);
    const newLine = eol + (last && startsLine(text, last.offset) ? indentAt(text, last.offset) : outer + unit);
    const lines = JSON.stringify(value, null, "\t").replace(/^\t+/gm, (tabs) => unit.repeat(tabs.length)).split("\n");
    added = newLine + (added && `${added} `) + lines.join(newLine);
    if (!last && !LINE_BREAK.test(text.slice(at, endOf(parent)))) closing = eol + outer;
  }
  const grown = splice(text, at, at, added + (hasTrailingComma ? "," : "") + closing);
  return last && !hasTrailingComma ? splice(grown, gapStart, gapStart, ",") : grown;
}

/** An empty container has no style of its own, and follows the one that holds it. */
function isOneLine(text: string, node: Node): boolean {
  if (LINE_BREAK.test(text.slice(node.offset, endOf(node)))) return false;
  if (node.type !== "property" && node.children!.length > 0) return true;
  return node.parent !== undefined && isOneLine(text, node.parent);
}

function indentUnit(text: string, node: Node): string {
  if (node.parent) return indentUnit(text, node.parent);
  const first = node.children!.find(({ offset }) => startsLine(text, offset));
  return first ? indentAt(text, first.offset).slice(indentAt(text, node.offset).length) : "  ";
}

function lineUpTo(text: string, offset: number): string {
  return text.slice(Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1, offset);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineUpTo(text, offset))![0];
}

function startsLine(text: string, offset: number): boolean {
  return lineUpTo(text, offset).trim() === "";
}

function lineEnding(text: string): string {
  return LINE_BREAK.exec(text)?.[0] ?? "\n";
}

/** The offset of the comma in a stretch that holds no value. */
function commaIn(text: string, from: number, to: number): number | undefined {
  const comma = [...text.slice(from, to).matchAll(COMMENT_OR_COMMA)].find(([mark]) => mark === ",");
  return comma && from + comma.index;
}

function without(text: string, offset: number | undefined): string {
  return offset === undefined ? text : splice(text, offset, offset + 1, "");
}

function splice(text: string, from: number, to: number, inserted: string): string {
  return text.slice(0, from) + inserted + text.slice(to);
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
