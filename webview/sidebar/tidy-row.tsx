// A merge, a retirement or a conflict among the proposals.
import type { VNode } from "preact";
import { plural } from "../../src/protocol/format";
import type { TidyView } from "../../src/protocol/views";
import { Counts, Link, Meta } from "../shared/parts";
import { decide } from "./deciding";

export const TIDY_ICONS = { merge: "git-merge", retire: "archive", conflict: "warning" };

const SHOWN_MEMBERS = 6;

export function tidyTitle({ kind, bullets }: TidyView): string {
  return {
    merge: `Merge ${plural(bullets.length, "bullet")}`,
    retire: `Retire ${bullets[0]!.id}`,
    conflict: "Conflict",
  }[kind];
}

export function TidyBody({ item, isOpen }: { item: TidyView; isOpen: boolean }): VNode {
  const { key, kind, bullets, content } = item;
  const keep = (id: string): VNode => (
    <div class="choice">
      <Link
        label="Keep this one"
        description={id === "own" ? "your rule" : id}
        onClick={() => decide([key], { type: "accept", key, keep: id })}
      />
    </div>
  );
  const members = kind === "merge" && !isOpen ? [] : bullets.slice(0, SHOWN_MEMBERS);
  return (
    <>
      {kind === "merge" && <div class="text">{content}</div>}
      {members.map((bullet) => (
        <div key={bullet.line} class={kind === "retire" ? "text" : "member"}>
          {bullet.content}
          {kind !== "retire" && (
            <Meta>
              <Counts {...bullet} />
              <span>{bullet.id}</span>
            </Meta>
          )}
          {kind === "conflict" && content === undefined && keep(bullet.id)}
        </div>
      ))}
      {kind === "conflict" && content !== undefined && (
        <div class="member">
          {content}
          <Meta>Your rule</Meta>
          {keep("own")}
        </div>
      )}
    </>
  );
}
