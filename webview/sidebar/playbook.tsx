import type { VNode } from "preact";
import { grouped, plural } from "../../src/protocol/format";
import { describeIgnored, doubtAbout } from "../../src/protocol/rule-wording";
import { searchFor } from "../../src/protocol/search";
import type { Browsing, BulletView, IgnoredRule, ReviewView } from "../../src/protocol/views";
import { command, send } from "../shared/host";
import { List } from "../shared/list";
import { Counts, Empty, IconButton, Link, Meta, Meter, sectionName } from "../shared/parts";
import { decide, useIsBusy } from "./deciding";
import { Quote } from "./quote";
import { valueOf } from "../shared/toolkit";
import { Verdicts } from "./verdicts";

export const PAGE = 200;
const ALL_SECTIONS = "*";
const NEARLY_FULL = 0.9;

function Budget({ tokens, tokenBudget, proof }: ReviewView): VNode {
  const share = tokens / tokenBudget;
  return (
    <div class="budget">
      <div class="spread muted">
        <span>
          {grouped(tokens)} of {grouped(tokenBudget)} tokens{share > 1 && ", over budget"}
        </span>
        <span>
          <Link label="Prove…" onClick={() => send({ type: "prove", key: "playbook" })} />{" "}
          <Link label="Tidy…" onClick={command("tidy")} />
        </span>
      </div>
      <Meter share={share} label="Token budget" tone={share > 1 ? "over" : share > NEARLY_FULL ? "near" : ""} />
      <Verdicts proof={proof} />
    </div>
  );
}

/** A bullet, one of the user's own rules that was ignored, or a bullet that was. */
interface Row {
  key: string;
  line: number;
  content: string;
  bullet?: BulletView;
  ignored?: IgnoredRule;
}

const QUOTES_SHOWN = 3;

const prove = ({ bullet }: Row): void => bullet && send({ type: "prove", key: bullet.id });
const retire = ({ key, bullet }: Row): void =>
  bullet && decide([key], { type: "retire", id: bullet.id, content: bullet.content });

/** Not by line: when a bullet leaves the file, the next one takes its line. */
function withKeys(rows: Omit<Row, "key">[]): Row[] {
  const seen = new Map<string, number>();
  return rows.map((row) => {
    const name = `${row.bullet?.id ?? "own"} ${row.content}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return { ...row, key: `${seen.get(name)} ${name}` };
  });
}

const actionsOn = (row: Row): VNode => (
  <>
    <IconButton icon="beaker" label="Prove" shortcut="P" onClick={() => prove(row)} />
    <IconButton icon="archive" label="Retire" shortcut="Delete" onClick={() => retire(row)} />
  </>
);

const row = ({ content, bullet, ignored }: Row, isSelected: boolean, actions?: VNode): VNode => (
  <div class="body">
    <div class="text clamped" title={content}>
      {content}
    </div>
    <Meta actions={bullet && actions}>
      {bullet && <Counts {...bullet} />}
      <span>{bullet?.id ?? "Your rule"}</span>{" "}
      {ignored ? (
        <span class="stale" title={doubtAbout(ignored)}>
          {describeIgnored(ignored)}
        </span>
      ) : (
        bullet && <span>{plural(bullet.tokens, "token")}</span>
      )}
    </Meta>
    {ignored && isSelected && <div class="support">{doubtAbout(ignored)}</div>}
    {ignored && (
      <div class="verdicts">
        <Link label="Promote to a hook or a skill" onClick={() => send({ type: "promote", line: ignored.line })} />
      </div>
    )}
    {bullet && <Verdicts {...bullet} isExplained={isSelected} />}
    {ignored?.quotes.slice(0, QUOTES_SHOWN).map((quote) => (
      <Quote key={quote.episode} {...quote} />
    ))}
  </div>
);

export function Playbook({
  review,
  browsing,
  onBrowse,
}: {
  review: ReviewView;
  browsing: Browsing;
  onBrowse(browsing: Browsing): void;
}): VNode {
  const { bullets, bulletCount, hasMore, sections, ignored } = review;
  const { query } = browsing;
  const isBusy = useIsBusy();
  const section = sections.find((title) => title === browsing.section) ?? ALL_SECTIONS;
  const setQuery = (query: string): void => onBrowse({ ...browsing, query, limit: PAGE });
  const setSection = (section: string): void => onBrowse({ query, section, limit: PAGE });
  const showMore = (): unknown =>
    hasMore && browsing.limit <= bullets.length && onBrowse({ ...browsing, limit: 2 * browsing.limit });

  const byLine = new Map(ignored.map((rule) => [rule.line, rule]));
  const ownRules = ignored.filter(({ isOwn }) => isOwn && section === ALL_SECTIONS).filter(searchFor(query));
  const shown = withKeys([
    ...ownRules.map((rule) => ({ line: rule.line, content: rule.content, ignored: rule })),
    ...bullets.map((bullet) => ({
      line: bullet.line,
      content: bullet.content,
      bullet,
      ignored: byLine.get(bullet.line),
    })),
  ]);

  if (bulletCount + ignored.length === 0)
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
          label="Bullets, most helpful first. Enter shows one in the file, P proves, Delete retires."
          items={shown}
          keyOf={({ key }) => key}
          row={(item, isSelected) => row(item, isSelected, actionsOn(item))}
          isBusy={isBusy}
          onNearEnd={showMore}
          shortcuts={{ p: prove, Delete: retire }}
          onOpen={({ line }) => send({ type: "reveal", line })}
        />
      )}
    </>
  );
}
