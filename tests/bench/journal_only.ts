// The least that any hook which records does: read the event, append one line, reply.
import { appendFileSync } from "node:fs";
import { readStdin, writeAll } from "../../lib/base/stdio.ts";

const { tool_name } = JSON.parse(readStdin(1024 * 1024)!.toString()) as { tool_name: string };
appendFileSync(process.argv[2]!, `${JSON.stringify({ tool_name, at: Date.now() })}\n`);
writeAll(1, "{}\n");
