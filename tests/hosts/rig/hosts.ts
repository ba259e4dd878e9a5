import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import type { Host } from "./host.ts";
import { opencode, opencode2 } from "./opencode.ts";
import { pi } from "./pi.ts";
import { qwen } from "./qwen.ts";

const all: Host[] = [claude, codex, gemini, copilot, opencode, opencode2, qwen, pi];
const listed = process.env.HANDBACK_TEST_HOSTS?.split(",").map((name) => name.trim()).filter(Boolean) ?? [];
const unknown = listed.find((name) => !all.some((host) => host.name === name));
if (unknown) {
  throw new Error(`HANDBACK_TEST_HOSTS names "${unknown}". The hosts: ${all.map((host) => host.name).join(", ")}.`);
}

/** The hosts that HANDBACK_TEST_HOSTS lists, or all. The scenarios that hosts share loop over this. */
export const hosts: Host[] = all.filter((host) => listed.length === 0 || listed.includes(host.name));
