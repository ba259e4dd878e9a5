// The least that an audit does: read each transcript in a folder, and parse its lines.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const dir: string = process.argv[2]!;
for (const name of readdirSync(dir)) {
  for (const line of readFileSync(join(dir, name), "utf8").split("\n")) if (line) JSON.parse(line);
}
