// Each file's last good text is kept with what it says. That stands in while the file is broken, and spares most
// hooks the parser and the schema.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../base/errors.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { readText } from "../base/read_text.ts";
import { version } from "../base/version.ts";
import type { ParsedConfig } from "./parse.ts";

const MAX_BYTES = 256 * 1024;

export interface ConfigRead extends Omit<ParsedConfig, "problems"> {
  /** The text that is in force. */
  text: string;
  warnings: string[];
}

interface LastGood extends ParsedConfig {
  text: string;
  version: string;
}

export interface ReadOptions {
  stateDir: string;
  /** Stands in for what the file holds. */
  text?: string;
  /** A good text becomes the last good one. */
  remembers: boolean;
}

/** Never throws. */
export async function readConfigFile(file: string, options: ReadOptions): Promise<ConfigRead> {
  const copy = join(options.stateDir, "configs", `${fingerprint(file)}.json`);
  const last = readLastGood(copy);
  const inForce = async (text: string): Promise<ConfigRead> => {
    const isKnown = last?.text === text && last.version === version;
    const { values, problems, doubtsRetention } = isKnown ? last : await (await import("./parse.ts")).parseConfig(text);
    if (!isKnown && options.remembers) await remember(copy, { values, problems, doubtsRetention, text, version });
    return { text, values, doubtsRetention, warnings: problems.map((problem) => `${file}: ${problem}`) };
  };
  let text = "";
  try {
    return await inForce(text = options.text ?? readText(file, MAX_BYTES) ?? "");
  } catch (error) {
    const cause = error instanceof RangeError ? "it is nested too deeply" : messageOf(error);
    const earlier = last && await inForce(last.text).catch(() => undefined);
    const warning = earlier
      ? `${file} cannot be read: ${cause}. Its last good version holds until you mend it.`
      : `${file} is ignored until you mend it: ${cause}.`;
    return { text, values: {}, ...earlier, doubtsRetention: true, warnings: [warning] };
  }
}

function readLastGood(copy: string): LastGood | undefined {
  try {
    return existsSync(copy) ? JSON.parse(readFileSync(copy, "utf8")) : undefined;
  } catch {
    return undefined;
  }
}

async function remember(copy: string, good: LastGood): Promise<void> {
  try {
    mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
    (await import("../base/atomic_write.ts")).writeAtomically(copy, JSON.stringify(good), { mode: 0o600 });
  } catch {
    // A full or read-only disk only means that the file is parsed again.
  }
}
