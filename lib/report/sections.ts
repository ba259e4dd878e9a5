/** The sections of a report, in their order: by who owes the next action. */
export const SECTIONS = [
  { name: "BROKEN", emoji: "🔴", holds: "what is failing now" },
  { name: "IN PROGRESS", emoji: "▶️", holds: "what you can still do yourself; do it rather than stop" },
  { name: "DONE", emoji: "✅", holds: "what is finished" },
  { name: "DISPATCHED", emoji: "🛰️", holds: "what runs on its own: a subagent, CI, a job" },
  { name: "QUEUED", emoji: "📋", holds: "what is written down, with nobody on it" },
  { name: "PENDING", emoji: "⏳", holds: 'what waits on the user, titled "you: …", with every fact needed' },
  { name: "DECISION", emoji: "❓", holds: "what the user must choose" },
  { name: "ALL FINISHED", emoji: "🏁", holds: "the last line, only beside DONE alone, with nothing still running" },
] as const;

export type SectionName = (typeof SECTIONS)[number]["name"];

export function orderOf(name: SectionName): number {
  return SECTIONS.findIndex((section) => section.name === name);
}

export function headerOf(name: SectionName): string {
  return `## ${SECTIONS[orderOf(name)]!.emoji} ${name}`;
}
