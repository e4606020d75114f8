// A list that draws only the rows on screen, and is driven by the keyboard as VS Code's own are.
import type { ComponentChildren, Ref, VNode } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { VList, type VListHandle, type VListProps } from "virtua";

const PAGE = 8;

// The library is typed for React, whose `ref` does not match Preact's.
const Rows = VList as unknown as <T>(props: Omit<VListProps<T>, "ref"> & { ref: Ref<VListHandle> }) => VNode;

interface ListProps<T> {
  label: string;
  items: T[];
  keyOf(item: T): string;
  row(item: T): ComponentChildren;
  /** On a click, Enter or Space. */
  onOpen?(item: T): void;
  isExpanded?(item: T): boolean;
  /** By `KeyboardEvent.key`, with letters in lower case, as in `Shift+a`. */
  shortcuts?: Partial<Record<string, (item: T) => void>>;
  onNearEnd?(): void;
  listRef?: Ref<HTMLDivElement>;
}

export function List<T>({
  label,
  items,
  keyOf,
  row,
  onOpen,
  isExpanded,
  shortcuts,
  onNearEnd,
  listRef,
}: ListProps<T>): VNode {
  const id = useId();
  const scroller = useRef<VListHandle>(null);
  const [cursor, setCursor] = useState<{ key: string; index: number }>();
  // When the selected row leaves, the one that takes its place is selected.
  const found = cursor ? items.findIndex((item) => keyOf(item) === cursor.key) : -1;
  const selected = found !== -1 ? found : Math.min(cursor?.index ?? -1, items.length - 1);

  function select(wanted: number): void {
    const index = Math.max(0, Math.min(wanted, items.length - 1));
    setCursor({ key: keyOf(items[index]!), index });
    scroller.current?.scrollToIndex(index, { align: "nearest" });
  }

  function onScroll(offset: number): void {
    const { scrollSize = 0, viewportSize = 0 } = scroller.current ?? {};
    if (offset > scrollSize - 4 * viewportSize) onNearEnd?.();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey) return;
    const move = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE, End: items.length, Home: -items.length }[
      event.key
    ];
    const pressed = (event.shiftKey ? "Shift+" : "") + (event.key.length === 1 ? event.key.toLowerCase() : event.key);
    const action = pressed === "Enter" || pressed === " " ? onOpen : shortcuts?.[pressed];
    const item = items[selected];
    if (move) select(selected + move);
    // A held key must not decide on rows that nobody has read.
    else if (action && item !== undefined && !event.repeat) action(item);
    else return;
    event.preventDefault();
  }

  function onClick({ target, currentTarget }: MouseEvent, item: T, index: number): void {
    const isIn = (selector: string): boolean => (target as HTMLElement).closest(selector) !== null;
    setCursor({ key: keyOf(item), index });
    // An action may remove its own row, and the keyboard's focus would go with it.
    if (isIn(".actions")) (currentTarget as HTMLElement).closest<HTMLElement>(".list")?.focus();
    else if (!isIn(".details, .form, button")) onOpen?.(item);
  }

  return (
    <div
      class="list"
      ref={listRef}
      role="tree"
      aria-label={label}
      aria-activedescendant={selected === -1 ? undefined : `${id}-${selected}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onFocus={(event) => selected === -1 && event.currentTarget.matches(":focus-visible") && select(0)}
    >
      <Rows ref={scroller} data={items} onScroll={onScroll}>
        {(item: T, index: number) => (
          <div
            key={keyOf(item)}
            id={`${id}-${index}`}
            class={index === selected ? "row selected" : "row"}
            role="treeitem"
            aria-selected={index === selected}
            aria-expanded={isExpanded?.(item)}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            onClick={(event) => onClick(event, item, index)}
          >
            {row(item)}
          </div>
        )}
      </Rows>
    </div>
  );
}
