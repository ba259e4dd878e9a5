/** The sections of a report, in their order: by who owes the next action. */
export const SECTIONS = [
  { name: "BROKEN", emoji: "🔴", holds: "failing now" },
  { name: "IN PROGRESS", emoji: "▶️", holds: "you can still do it; do so rather than stop" },
  { name: "DONE", emoji: "✅", holds: "finished" },
  { name: "DISPATCHED", emoji: "🛰️", holds: "runs on its own: a subagent, CI, a job" },
  { name: "QUEUED", emoji: "📋", holds: "noted, nobody on it" },
  { name: "PENDING", emoji: "⏳", holds: 'waits on the user; title "you: …", give every fact needed' },
  { name: "DECISION", emoji: "❓", holds: "the user must choose" },
  { name: "ALL FINISHED", emoji: "🏁", holds: "last line; only after DONE alone, with nothing running" },
] as const;

export type SectionName = (typeof SECTIONS)[number]["name"];

export function orderOf(name: SectionName): number {
  return SECTIONS.findIndex((section) => section.name === name);
}

export function headerOf(name: SectionName): string {
  return `## ${SECTIONS[orderOf(name)]!.emoji} ${name}`;
}
