import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { repoRoot } from "./bun.ts";
import { configJsonSchema } from "./config_json_schema.ts";

writeFileSync(join(repoRoot, "config.schema.json"), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
