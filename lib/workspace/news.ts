import type { WorkspaceState } from "../model/workspace.ts";

const MAX_NEWS = 5;

/** Leaves word for the agent's next prompt. */
export function withNews(workspace: WorkspaceState, text: string): WorkspaceState {
  return { ...workspace, news: [...workspace.news ?? [], text].slice(-MAX_NEWS) };
}
