import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import type { Host } from "./host.ts";

/** Every host that can run here. The scenarios that all hosts share loop over this. */
export const hosts: Host[] = [claude, codex, gemini];
