import type { Node } from "jsonc-parser";
import { parseJsoncTree } from "../lib/base/jsonc.ts";
import { causeOf, positionIn } from "../lib/base/jsonc_error.ts";
import { oneLine } from "../lib/base/printable.ts";

/** A fault at a place in a settings file. */
export class SettingsError extends Error {
  constructor(text: string, offset: number, cause: string) {
    super(`${positionIn(text, offset)}: ${cause}`);
  }
}

/** The top-level object, with offsets into `text`; undefined when there are only blanks and comments. */
export function jsonTree(text: string): Node | undefined {
  const { value: root, error } = parseJsoncTree(text);
  if (error) throw new SettingsError(text, error.offset, `this is not valid JSON (${causeOf(error)}). Correct it`);
  if (!root) return undefined;
  expectType(text, root, "object", "the file's content");
  refuseDuplicateKeys(text, root);
  return root;
}

export function expectType(text: string, node: Node | undefined, type: "object" | "array", what: string): void {
  if (!node || node.type === type) return;
  const shape = type === "object" ? "{…}" : "[…]";
  throw new SettingsError(text, node.offset, `${what} must be an ${type}, ${shape}, but is ${node.type}. Correct it`);
}

export function members(node: Node | undefined): [key: string, value: Node][] {
  if (node?.type !== "object") return [];
  return node.children!.map(({ children }) => [children![0]!.value, children![1]!]);
}

export function member(node: Node | undefined, key: string): Node | undefined {
  return members(node).find(([name]) => name === key)?.[1];
}

export function items(node: Node | undefined): Node[] {
  return node?.type === "array" ? node.children! : [];
}

// Parsers disagree on which of two equal keys counts, so an edit to either could go unseen.
function refuseDuplicateKeys(text: string, node: Node): void {
  const seen = new Set<string>();
  for (const [key, value] of members(node)) {
    if (seen.has(key)) {
      throw new SettingsError(text, value.parent!.offset, `the key "${oneLine(key)}" is given twice. Merge the two`);
    }
    seen.add(key);
  }
  for (const child of node.children ?? []) refuseDuplicateKeys(text, child);
}
