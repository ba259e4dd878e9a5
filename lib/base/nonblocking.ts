import { fstatSync } from "node:fs";

declare const Bun: { file(fd: number): { writer(): unknown } };

/**
 * Tries to have a read or write of `fd` fail with EAGAIN where it would wait, and says whether it now never waits.
 * That lasts for all who share the descriptor, so it is only for one that was made for this process.
 */
export function makeNonblocking(fd: number): boolean {
  if (!process.versions.bun || process.platform !== "linux") return false;
  try {
    const stats = fstatSync(fd);
    if (!stats.isSocket() && !stats.isFIFO()) return stats.isFile();
    // No `node:` call sets O_NONBLOCK. Bun sets it when it makes a writer, which tests/stress/pipes_test.ts holds.
    Bun.file(fd).writer();
    return true;
  } catch {
    return false;
  }
}
