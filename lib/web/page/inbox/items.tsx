import type { VNode } from "preact";
import type { BoardRow } from "../../../app/board.ts";
import { keyOf } from "../state/api.ts";
import { usePress } from "../state/use_press.ts";
import { ItemCard } from "./item_card.tsx";
import type { Item } from "./request.tsx";

export function Items(
  { entries, linked, bare }: { entries: { row: BoardRow; item: Item }[]; linked?: Item; bare?: boolean },
): VNode {
  const press = usePress(entries.map(({ row, item }) => [keyOf(row), item, row.task, row.problems]));
  return (
    <>
      {entries.map(({ row, item }) => (
        <ItemCard key={keyOf(row) + item.id} row={row} item={item} press={press} linked={item === linked} bare={bare} />
      ))}
    </>
  );
}
