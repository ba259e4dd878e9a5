// A diff, which loads a few files at a time.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Await } from "../parts/states.tsx";
import { call, exact, type Output, type Who } from "../state/api.ts";
import { useLoad } from "../state/use_load.ts";
import { FileDiff } from "./file_diff.tsx";

const FILES_AT_ONCE = 20;
const FIRST_CHARACTERS = 12_000;

interface Props {
  who: Who;
  which: { turn: number } | { all: true };
  /** It differs when the diff may. */
  version: unknown;
  from?: number;
}

/** One part, and after it the next once that is asked for. */
export function Files(props: Props): VNode {
  const { who, which, version, from = 0 } = props;
  const [[goesOn, setGoesOn], to] = [useState(false), from + FILES_AT_ONCE];
  const loaded = useLoad(
    () => call(who.machine, "diff", { ...exact(who), ...which, part: { from, to } }, FIRST_CHARACTERS),
    version,
  );
  return (
    <Await loaded={loaded}>
      {({ files, what, total = 0 }) => (
        <>
          {files.map((file) => <File key={file.name + file.note} {...props} what={what} first={file} />)}
          {total === 0 && files.length === 0 && <p class="callout grey">No file changed in {what}.</p>}
          {total > to &&
            (goesOn ? <Files {...props} from={to} /> : (
              <button type="button" onClick={() => setGoesOn(true)}>
                Show more files ({(total - to).toLocaleString("en")} left)
              </button>
            ))}
        </>
      )}
    </Await>
  );
}

function File(
  { who, which, version, what, first }: Props & { what: string; first: Output<"diff">["files"][number] },
): VNode {
  const [limit, setLimit] = useState<number>();
  const longer = useLoad(
    async () =>
      limit
        ? (await call(who.machine, "diff", { ...exact(who), ...which, paths: [first.name] }, limit)).files[0]!
        : null,
    limit && [limit, version],
  );
  return (
    <>
      <FileDiff
        who={who}
        what={what}
        file={longer.data ?? first}
        loadMore={() => setLimit((limit ?? FIRST_CHARACTERS) * 4)}
      />
      {longer.error && <Await loaded={longer}>{() => null}</Await>}
    </>
  );
}
