import { once } from "../../base/memo.ts";
import type { Word } from "../model.ts";
import type { Statement } from "./syntax.ts";

/** An evaluated argument. `name` is set for `-Name`, and ends in a colon when its value is bound to it. */
export interface Argument {
  words: Word[];
  name?: string;
  block?: Statement[];
}

export interface Parameters {
  /** The values of the first of these that was given. */
  get(...names: string[]): Word[] | undefined;
  isOn(name: string): boolean;
}

const aliases = once(() =>
  new Map(
    ("remove-item rm ri del erase rd rmdir,copy-item cp copy cpi,move-item mv move mi,rename-item ren rni," +
      "get-childitem ls dir gci,get-item gi,get-content cat gc type,set-content sc,add-content ac,clear-content clc," +
      "new-item ni,set-location cd sl chdir,push-location pushd,pop-location popd,get-location pwd gl,tee-object tee," +
      "where-object where ?,foreach-object foreach %,select-object select,sort-object sort,measure-object measure," +
      "write-output echo write,invoke-expression iex,invoke-command icm,start-process start saps,select-string sls," +
      "invoke-webrequest iwr,invoke-restmethod irm,resolve-path rvpa,convert-path cvpa,export-csv epcsv," +
      "format-table ft,format-list fl,set-itemproperty sp,remove-itemproperty rp").split(",").flatMap((row) => {
        const [name, ...others] = row.split(" ");
        return others.map((alias): [string, string] => [alias, name!]);
      }),
  )
);

export function cmdletName(written: string): string {
  const name = written.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, "");
  return aliases().get(name) ?? name;
}

const SWITCHES = "recurse force whatif confirm verbose debug append passthru nonewline noclobber file directory " +
  "hidden readonly wait nonewwindow usebasicparsing notypeinformation resolve parent leaf container asbytestream";
const VALUED = "path literalpath filepath destination destinationpath filter include exclude value itemtype name " +
  "newname outfile depth argumentlist workingdirectory childpath command variable";

/** Binds arguments as a cmdlet does. `positions` names its positional parameters, and `flags` more switches. */
export function bind(args: readonly Argument[], positions: string, flags = ""): Parameters {
  const switches = `${flags} ${SWITCHES}`.trim().split(" ");
  const known = [...positions.split(" "), ...switches, ...VALUED.split(" ")];
  const bound = new Map<string, Word[]>();
  const unnamed: Word[][] = [];
  for (let index = 0; index < args.length; index++) {
    const { name, words } = args[index]!;
    if (name === undefined) {
      unnamed.push(words);
      continue;
    }
    // An agent that writes `rm -rf` means both, and outside Windows gets both.
    if (name === "rf" || name === "fr") {
      bound.set("recurse", []);
      continue;
    }
    const short = name.replace(/:$/, "").replace(/^(?:lp|pspath)$/, "literalpath").replace(/^wi$/, "whatif")
      .replace(/^type$/, "itemtype").replace(/^args$/, "argumentlist").replace(/^f$/, "force");
    const full = known.includes(short) ? short : known.find((candidate) => candidate.startsWith(short)) ?? short;
    const takesValue = name.endsWith(":") || (!switches.includes(full) && args[index + 1]?.name === undefined);
    bound.set(full, takesValue ? args[++index]?.words ?? [] : []);
  }
  const open = positions.split(" ").filter((name) =>
    !bound.has(name) && !(name === "path" && bound.has("literalpath"))
  );
  unnamed.forEach((words, index) => {
    const name = open[Math.min(index, open.length - 1)] ?? "";
    bound.set(name, [...bound.get(name) ?? [], ...words].slice(0, 256));
  });
  return {
    get: (...names) => names.map((name) => bound.get(name)).find(Boolean),
    isOn: (name) => bound.has(name) && !/^(?:false|0)$/i.test(bound.get(name)![0]?.text ?? ""),
  };
}
