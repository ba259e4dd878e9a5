import { join } from "node:path";
import { entriesIn } from "../base/disk.ts";
import { generatedFolders } from "../base/generated_folders.ts";

const MAX_WALKED_ENTRIES = 5000;

/** With no git to say what is ignored, these and the hidden folders stand in. */
const GENERATED = generatedFolders("cache", "toolOutput", "compilerOutput", "build", "vendored");

/** The files of a folder that is no git repo, or undefined when it has too many. A repo inside it is only named, with a `/`. */
export function walkFolder(root: string): string[] | undefined {
  const files: string[] = [];
  const folders = [""];
  let seen = 0;
  for (const folder of folders) {
    const entries = entriesIn(join(root, folder));
    if ((seen += entries.length) > MAX_WALKED_ENTRIES) return undefined;
    if (folder !== "" && entries.some(({ name }) => name === ".git")) {
      files.push(folder);
      continue;
    }
    for (const entry of entries) {
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (!entry.name.startsWith(".") && !GENERATED.test(`${entry.name}/`)) {
        folders.push(`${folder}${entry.name}/`);
      }
    }
  }
  return files;
}
