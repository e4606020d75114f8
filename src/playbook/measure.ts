import { formatBullet } from "./syntax";
import type { Bullet, Counts, Playbook } from "./types";

export const byteLength = (text: string): number => Buffer.byteLength(text);

export const estimateTokens = (text: string): number => Math.ceil(byteLength(text) / 4);

export const bulletTokens = (bullet: Bullet): number => estimateTokens(formatBullet(bullet));

export const playbookTokens = ({ text, region }: Playbook): number =>
  region ? estimateTokens(text.slice(region.start, region.end)) : 0;

export const netScore = ({ helpful, harmful }: Counts): number => helpful - harmful;

/** Best first. Equal bullets keep their order. */
export const byNetScore = (a: Counts, b: Counts): number => netScore(b) - netScore(a) || b.helpful - a.helpful;

/** From 1; bullets with one net score share a rank. */
export const rankOf = (bullet: Counts, all: readonly Counts[]): number =>
  all.reduce((rank, other) => (netScore(other) > netScore(bullet) ? rank + 1 : rank), 1);

export const sumCounts = (all: readonly Counts[]): Counts => ({
  helpful: all.reduce((sum, { helpful }) => sum + helpful, 0),
  harmful: all.reduce((sum, { harmful }) => sum + harmful, 0),
});

/** No count goes below 0. */
export function lessCounts(counts: Counts, owed: readonly Counts[]): Counts {
  const { helpful, harmful } = sumCounts(owed);
  return { helpful: Math.max(0, counts.helpful - helpful), harmful: Math.max(0, counts.harmful - harmful) };
}
