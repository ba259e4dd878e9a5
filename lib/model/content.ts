/** What a path holds at one moment. */
export type Content = Absent | Bytes | Unread;

interface Absent {
  kind: "absent";
}

export interface Bytes {
  kind: "file" | "link";
  /** Git's object id for the bytes, so that it compares with a commit's. */
  id: string;
  /** Undefined where it is not known. */
  executable?: boolean;
  /** The permission bits, when it was read from the disk. */
  mode?: number;
  /** Only git was asked. On disk the object went through the repo's line endings and filters. */
  checkedOut?: true;
  /** For a clean file whose bytes on the disk are not git's: the id of git's object. */
  gitId?: string;
}

interface Unread {
  kind: "unread";
  why: "too big" | "unreadable" | "not a file" | "not seen" | "ignored" | "a repo";
  /** Size and time, which stand in for the bytes. */
  stamp: string;
}

export const ABSENT: Content = { kind: "absent" };
export const A_REPO: Content = { kind: "unread", why: "a repo", stamp: "" };
export const NOT_SEEN: Content = { kind: "unread", why: "not seen", stamp: "" };

export function hasBytes(content: Content): content is Bytes {
  return content.kind === "file" || content.kind === "link";
}

export function sameContent(a: Content, b: Content): boolean {
  if (hasBytes(a) && hasBytes(b)) {
    const sameBytes = a.id === b.id || (a.checkedOut ? a.id === b.gitId : b.checkedOut === true && b.id === a.gitId);
    return sameBytes && (a.executable ?? b.executable) === (b.executable ?? a.executable) &&
      (a.mode ?? b.mode) === (b.mode ?? a.mode);
  }
  return a.kind === "unread" && b.kind === "unread" ? a.stamp === b.stamp && a.why === b.why : a.kind === b.kind;
}
