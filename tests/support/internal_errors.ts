// The hook answers `{}` to its own errors, and that passes for "nothing to object to". So every sandbox looks for them.
import * as fs from "node:fs";
import { join } from "node:path";

const FILES = ["faults.jsonl.old", "faults.jsonl"];

export class InternalErrors {
  #expected: RegExp[] = [];
  #messages = new Set<string>();

  expect(patterns: RegExp[]): void {
    this.#expected.push(...patterns);
  }

  /** Expects it only if nothing that was read so far matches. */
  expectLater(pattern: RegExp): void {
    if (![...this.#messages].some((message) => pattern.test(message))) this.#expected.push(pattern);
  }

  /** A hook writes to stderr only when it cannot write its state folder, or crashes. */
  readStderr(text: string): void {
    for (const line of text.split("\n").filter(Boolean)) this.#messages.add(line);
  }

  readFolder(dir: string): void {
    for (const file of FILES.map((name) => join(dir, name)).filter((file) => fs.existsSync(file))) {
      for (const line of fs.readFileSync(file, "utf8").split("\n").filter(Boolean)) this.#messages.add(messageIn(line));
    }
  }

  /** Finds the state folders that only a host's environment names. */
  readTree(dir: string): void {
    const entries = fs.readdirSync(dir, { withFileTypes: true });
    if (entries.some(({ name }) => FILES.includes(name))) this.readFolder(dir);
    for (const entry of entries) {
      if (entry.isDirectory() && entry.name !== ".git") this.#readTreeIfThere(join(dir, entry.name));
    }
  }

  assertAllExpected(): void {
    const others = [...this.#messages].filter((message) => !this.#expected.some((pattern) => pattern.test(message)));
    if (others.length === 0) return;
    const message = ["handback had internal errors that were not expected:", ...others].join("\n  ");
    // When the test has failed as well, Deno shows neither error.
    console.error(message);
    throw new Error(message);
  }

  #readTreeIfThere(dir: string): void {
    try {
      this.readTree(dir);
    } catch (error) {
      // A host may still be tidying up, and a test may have closed a folder.
      if (!["ENOENT", "EACCES"].includes(error.code)) throw error;
    }
  }
}

function messageIn(line: string): string {
  try {
    return JSON.parse(line).message;
  } catch {
    return line; // A full disk cuts a line short.
  }
}
