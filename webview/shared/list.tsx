// A list that draws only the rows on screen, and is driven by the keyboard as VS Code's own are.
import type { ComponentChildren, Ref, RefObject, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { VList, type VListHandle, type VListProps } from "virtua";
import { IsTabStop } from "./parts";
import { useSelection } from "./selection";

const PAGE = 8;
const LINE_HEIGHT = 18;

// The library is typed for React, whose `ref` does not match Preact's.
const Rows = VList as unknown as <T>(
  props: Omit<VListProps<T>, "ref"> & { ref: Ref<VListHandle>; tabIndex: number; onFocus(event: FocusEvent): void },
) => VNode;

interface ListProps<T> {
  label: string;
  items: T[];
  /** It must stay the same when other rows come and go. */
  keyOf(item: T): string;
  row(item: T, isSelected: boolean): ComponentChildren;
  /** On a click, Enter or Space. */
  onOpen?(item: T): void;
  isExpanded?(item: T): boolean;
  /** By key. A busy row is on its way out: it takes no action, and the selection moves on. */
  isBusy?(key: string): boolean;
  /** By `KeyboardEvent.key`, with letters in lower case, as in `Shift+a`. */
  shortcuts?: Partial<Record<string, (item: T) => void>>;
  onNearEnd?(): void;
  listRef?: RefObject<HTMLDivElement | null>;
}

/** Scrolls on through a row that is only partly in view, so that keys can read all of it. Gives false at its end. */
function scrollThrough(scroller: VListHandle, index: number, rows: number): boolean {
  const { scrollOffset, viewportSize } = scroller;
  const above = scrollOffset - scroller.getItemOffset(index);
  const size = scroller.getItemSize(index);
  const hidden = rows > 0 ? size - above - viewportSize : above;
  if (hidden <= 1 || hidden >= size) return false;
  const step = Math.min(hidden, 3 * LINE_HEIGHT * Math.abs(rows), Math.max(LINE_HEIGHT, viewportSize - LINE_HEIGHT));
  scroller.scrollBy(Math.sign(rows) * step);
  return true;
}

export function List<T>({
  label,
  items,
  keyOf,
  row,
  onOpen,
  isExpanded,
  isBusy = () => false,
  shortcuts,
  onNearEnd,
  listRef,
}: ListProps<T>): VNode {
  const id = useId();
  const ownRef = useRef<HTMLDivElement>(null);
  const list = listRef ?? ownRef;
  const scroller = useRef<VListHandle>(null);
  const keys = items.map(keyOf);
  const [selected, select] = useSelection(keys, isBusy);
  // Scrolling between a press and its release would lose the click.
  const focusList = (): void => list.current?.focus({ preventScroll: true });

  // The focus would leave with a busy row.
  useLayoutEffect(() => void (document.activeElement?.closest(".row.busy") && focusList()));
  // The next key acts on the selected row, so its start must be in view. A row is measured after the frame that draws it.
  useLayoutEffect(() => {
    if (selected === -1 || !list.current?.matches(":focus")) return undefined;
    const frame = requestAnimationFrame(() => {
      const isTall = scroller.current!.getItemSize(selected) > scroller.current!.viewportSize;
      scroller.current!.scrollToIndex(selected, { align: isTall ? "start" : "nearest" });
    });
    return () => cancelAnimationFrame(frame);
  }, [keys[selected]]);

  function move(rows: number): void {
    focusList();
    const isStep = Math.abs(rows) !== Infinity && selected !== -1;
    if (isStep && scrollThrough(scroller.current!, selected, rows)) return;
    const open = keys.flatMap((key, index) => (isBusy(key) ? [] : [index]));
    const index = open[Math.max(0, Math.min(open.indexOf(selected) + rows, open.length - 1))];
    if (index === undefined) return;
    if (index === selected) scroller.current!.scrollToIndex(index, { align: rows > 0 ? "end" : "start" });
    select(index);
  }

  function onScroll(offset: number): void {
    const { scrollSize = 0, viewportSize = 0 } = scroller.current ?? {};
    if (offset > scrollSize - 4 * viewportSize) onNearEnd?.();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, target, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || (target as HTMLElement).closest(".form")) return;
    const isInRow = target !== list.current;
    const rows = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE, End: Infinity, Home: -Infinity }[key];
    const pressed = (shiftKey ? "Shift+" : "") + (key.length === 1 ? key.toLowerCase() : key);
    const opens = pressed === "Enter" || pressed === " ";
    const action = opens ? (isInRow ? undefined : onOpen) : shortcuts?.[pressed];
    const item = items[selected];
    if (rows) move(rows);
    else if (key === "Escape" && isInRow) focusList();
    // A held key must not decide on rows that nobody has read.
    else if (action && item !== undefined && !event.repeat) {
      focusList();
      select(selected);
      action(item);
    } else return;
    event.preventDefault();
  }

  function onClick({ target }: MouseEvent, item: T, index: number): void {
    select(index);
    if (!(target as HTMLElement).closest(".actions, .details, .form, button")) onOpen?.(item);
  }

  return (
    <div
      class="list"
      ref={list}
      role="tree"
      aria-label={label}
      aria-activedescendant={selected === -1 ? undefined : `${id}-${selected}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onFocus={({ target, currentTarget }) =>
        selected === -1 && target === currentTarget && currentTarget.matches(":focus-visible") && move(-Infinity)
      }
    >
      <Rows
        ref={scroller}
        data={items}
        keepMounted={selected === -1 ? undefined : [selected]}
        onScroll={onScroll}
        // The browser would otherwise make the scrolling box a stop of its own.
        tabIndex={-1}
        onFocus={({ target, currentTarget }) => target === currentTarget && focusList()}
      >
        {(item: T, index: number) => (
          <div
            key={keys[index]}
            id={`${id}-${index}`}
            class={`row${index === selected ? " selected" : ""}${isBusy(keys[index]!) ? " busy" : ""}`}
            role="treeitem"
            aria-selected={index === selected}
            aria-expanded={isExpanded?.(item)}
            aria-busy={isBusy(keys[index]!)}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            onClickCapture={(event) => isBusy(keys[index]!) && event.stopPropagation()}
            onClick={(event) => onClick(event, item, index)}
          >
            <IsTabStop.Provider value={index === selected}>{row(item, index === selected)}</IsTabStop.Provider>
          </div>
        )}
      </Rows>
    </div>
  );
}
