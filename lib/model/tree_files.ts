import type { Content } from "./content.ts";

/** All that a work tree's files hold: a commit, and the files that differ from it. */
export interface TreeFiles {
  tree: string;
  /** Undefined outside git, and empty before the first commit. */
  head?: string;
  /** By their names in the tree. */
  files: [name: string, content: Content][];
  /** The submodules and other repos inside it. */
  inner?: TreeFiles[];
}
