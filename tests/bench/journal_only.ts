// The least that any hook which records does: read the event, append one line, reply.
import { appendFileSync, readFileSync } from "node:fs";
import { writeAll } from "../../lib/base/stdio.ts";

const { tool_name } = JSON.parse(readFileSync(0, "utf8")) as { tool_name: string };
appendFileSync(process.argv[2]!, `${JSON.stringify({ tool_name, at: Date.now() })}\n`);
writeAll(1, "{}\n");
