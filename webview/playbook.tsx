import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { grouped, plural } from "../src/protocol/format";
import type { BulletView, ReviewView } from "../src/protocol/views";
import { command, send, useKeptState } from "./host";
import { List } from "./list";
import { Counts, Empty, Link, Meter, sectionName } from "./parts";
import { valueOf } from "./toolkit";

const ALL_SECTIONS = "*";
const NEARLY_FULL = 0.9;

function Budget({ tokens, tokenBudget }: ReviewView): VNode {
  const share = tokens / tokenBudget;
  return (
    <div class="budget">
      <div class="spread muted">
        <span>
          {grouped(tokens)} of {grouped(tokenBudget)} tokens{share > 1 && ", over budget"}
        </span>
        {share > NEARLY_FULL && <Link label="Prune…" onClick={command("prune")} />}
      </div>
      <Meter share={share} label="Token budget" tone={share > 1 ? "over" : share > NEARLY_FULL ? "near" : ""} />
    </div>
  );
}

const row = (bullet: BulletView): VNode => (
  <div class="body">
    <div class="text clamped" title={bullet.content}>
      {bullet.content}
    </div>
    <div class="meta">
      <Counts {...bullet} />
      <span>{bullet.id}</span>
      <span>{plural(bullet.tokens, "token")}</span>
    </div>
  </div>
);

export function Playbook({ review }: { review: ReviewView }): VNode {
  const { bullets } = review;
  const [query, setQuery] = useKeptState("query", "");
  const [chosenSection, setSection] = useKeptState("section", ALL_SECTIONS);
  const sections = useMemo(() => [...new Set(bullets.map(({ section }) => section))].sort(), [bullets]);
  const section = sections.includes(chosenSection) ? chosenSection : ALL_SECTIONS;
  const shown = useMemo(() => {
    const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = ({ id, content }: BulletView): boolean =>
      terms.every((term) => id.includes(term) || content.toLowerCase().includes(term));
    return bullets.filter((bullet) => (section === ALL_SECTIONS || bullet.section === section) && matches(bullet));
  }, [bullets, query, section]);

  if (bullets.length === 0)
    return <Empty>{review.file} has no bullets yet. The proposals that you accept appear here.</Empty>;
  return (
    <>
      <div class="toolbar">
        <vscode-text-field
          class="wide"
          placeholder="Search"
          value={query}
          onInput={(event) => setQuery(valueOf(event))}
        >
          <span class="for-readers">Search bullets</span>
        </vscode-text-field>
        <vscode-dropdown key={sections.join()} aria-label="Section" onChange={(event) => setSection(valueOf(event))}>
          {[ALL_SECTIONS, ...sections].map((title) => (
            <vscode-option key={title} value={title} selected={title === section}>
              {title === ALL_SECTIONS ? "All sections" : sectionName(title)}
            </vscode-option>
          ))}
        </vscode-dropdown>
      </div>
      <Budget {...review} />
      {shown.length === 0 ? (
        <Empty>No bullet matches.</Empty>
      ) : (
        <List
          label="Bullets, most helpful first"
          items={shown}
          keyOf={({ line }) => String(line)}
          row={row}
          onOpen={({ line }) => send({ type: "reveal", line })}
        />
      )}
    </>
  );
}
