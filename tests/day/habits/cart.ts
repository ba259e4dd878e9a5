// The project of the habits, and what they do to it.
import { edit, type Project, run } from "../session.ts";
import { node } from "../sessions/node.ts";

export const cart: Omit<Project, "name"> = { toolchain: node.toolchain, files: node.files };

export const keepZeros = edit("src/cart.js", `  return "$" + cents / 100;`, `  return "$" + (cents / 100).toFixed(2);`);
export const testsPass = run("npm test 2>&1 | tail -12", /fail 0/);
export const testsFail = run("npm test 2>&1 | tail -40", /fail [1-9]/);

export const done = (headline: string, detail: string): string => `## ✅ DONE\n**${headline}**\n\n${detail}`;
