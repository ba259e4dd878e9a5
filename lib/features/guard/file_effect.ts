import type { Word } from "../../shell/model.ts";

/** What one call does to one file. */
export interface FileEffect {
  /** `replace` drops what the file held; `write` adds to it or edits it; `take` moves it away. */
  kind: "delete" | "replace" | "write" | "take";
  target: Word;
  /** A delete that takes folders too. */
  recursive?: boolean;
  /** For a copy or move: `target` may be the folder that this lands in. */
  source?: Word;
  /** What is unpacked into `target`, over the files that are there. */
  archive?: { file?: Word; lister: "tar" | "unzip"; strip: number; members: string[] };
  /** What the source holds lands in `target` itself, and not in a folder of the source's name. */
  merges?: boolean;
}
