import type { VNode } from "preact";

const [WIDTH, HEIGHT] = [420, 170];
const PLOT = { left: 42, right: WIDTH - 14, top: 22, bottom: HEIGHT - 22 };

export interface Series {
  name: string;
  points: [x: number, y: number][];
  dashed?: boolean;
}

interface Props {
  title: string;
  unit: string;
  series: Series[];
  maxY: number;
  format(value: number): string;
  /** The x of the first series' point to mark as the best. */
  best?: number;
}

export function Chart({ title, unit, series, maxY, format, best }: Props): VNode | null {
  const drawn = series.filter(({ points }) => points.length > 0);
  if (drawn.length === 0) return null;
  const maxX = drawn.reduce((max, { points }) => Math.max(max, points.at(-1)![0]), 1);
  const x = (value: number): number => PLOT.left + (value / maxX) * (PLOT.right - PLOT.left);
  const y = (value: number): number => PLOT.bottom - (value / (maxY || 1)) * (PLOT.bottom - PLOT.top);
  const marked = drawn[0]!.points.find(([at]) => at === best);
  const summary = drawn
    .map(({ name, points }) => `${name} from ${format(points[0]![1])} to ${format(points.at(-1)![1])}`)
    .join("; ");
  return (
    <figure>
      <figcaption>
        <h2>{title}</h2>
        {drawn.length > 1 &&
          drawn.map(({ name, dashed }) => (
            <span key={name} class={dashed ? "legend dashed" : "legend"}>
              {name}
            </span>
          ))}
      </figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`${title}: ${summary}`}>
        {[0, maxY / 2, maxY].map((value) => (
          <g key={value}>
            <line class="grid" x1={PLOT.left} x2={PLOT.right} y1={y(value)} y2={y(value)} />
            <text x={PLOT.left - 6} y={y(value) + 4} text-anchor="end">
              {format(value)}
            </text>
          </g>
        ))}
        <text x={PLOT.left} y={HEIGHT - 5}>
          start
        </text>
        <text x={PLOT.right} y={HEIGHT - 5} text-anchor="end">
          {unit} {maxX}
        </text>
        {drawn.map(({ name, points, dashed }) => (
          <g key={name} class={dashed ? "series dashed" : "series"}>
            <polyline points={points.map(([at, value]) => `${x(at)},${y(value)}`).join(" ")} />
            {!dashed &&
              points.length <= 60 &&
              points.map(([at, value]) => (
                <circle key={at} cx={x(at)} cy={y(value)} r={2.5}>
                  <title>{`${unit} ${at}: ${format(value)}`}</title>
                </circle>
              ))}
          </g>
        ))}
        {marked && (
          <g class="best">
            <circle cx={x(marked[0])} cy={y(marked[1])} r={6} />
            <text x={x(marked[0])} y={y(marked[1]) - 10} text-anchor={marked[0] > maxX / 2 ? "end" : "start"}>
              best: {unit} {best}
            </text>
          </g>
        )}
      </svg>
    </figure>
  );
}
