// The files that go to the model with a prompt. No tool event tells of them.

/** For a host that reads them after its hook. */
export const NAMED_WITH_AT = /(?:^|\s)@(?:"([^"#]+)|([^\s"#]+?)[,.:;?!]?(?=[\s"#]|$))/g;
/** For a host that has put their text in the prompt already. */
export const UNDER_A_HEADING = /^Content from @?(.+):$/gm;

export function attachedIn(prompt: string, pattern: RegExp): { attached?: string[] } {
  const attached = Array.from(prompt.matchAll(pattern), ([, name, other]) => name ?? other!);
  return attached.length > 0 ? { attached } : {};
}
