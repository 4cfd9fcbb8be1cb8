import { dot, line, rectY, ruleX, ruleY, text } from '@observablehq/plot';
import type { JSX } from 'preact';
import type { ReliabilityBin, RocPoint } from '../../math/metrics.ts';
import { decimal } from '../components/figures.tsx';
import { Chart, INK, LINES, SHARE_AXIS } from './chart.tsx';

const DIAGONAL = [
  [0, 0],
  [1, 1],
];

export interface RocCurve {
  readonly name: string;
  readonly points: readonly RocPoint[];
}

/** The first curve is the verifier's, and `now` is where its threshold puts it. */
export function Roc({ curves, now }: { curves: readonly RocCurve[]; now: RocPoint }): JSX.Element {
  const lineOf = (place: number): keyof typeof LINES => (['main', 'second'] as const)[place] ?? 'third';
  const at = { x: 'falseFlagRate', y: 'catchRate' };
  return (
    <Chart
      title="ROC curve"
      legend={[...curves.map(({ name }, place) => [lineOf(place), name] as const), ['filled', 'At the threshold']]}
      options={{
        height: 330,
        x: { ...SHARE_AXIS, label: 'Supported answers flagged' },
        y: { ...SHARE_AXIS, label: 'Unsupported answers caught' },
        marks: [
          line(DIAGONAL, LINES.guide),
          curves.map(({ points }, place) => line(points, { ...at, ...LINES[lineOf(place)] })).toReversed(),
          dot([now], { ...at, r: 6, fill: INK.accent, stroke: INK.paper }),
        ],
      }}
    >
      The nearer a curve comes to the top left corner, the better its risk tells the two apart. The diagonal is chance.
    </Chart>
  );
}

export function Reliability({ bins }: { bins: readonly ReliabilityBin[] }): JSX.Element {
  const at = { x: 'risk', y: 'observed' };
  return (
    <Chart
      title="Reliability"
      legend={[['filled', 'A tenth of the range of risk; larger holds more answers']]}
      options={{
        height: 330,
        x: { domain: [0, 1], ticks: 5, grid: true, label: 'Risk' },
        y: { ...SHARE_AXIS, label: 'Labelled unsupported' },
        r: { range: [2, 10] },
        marks: [
          line(DIAGONAL, LINES.guide),
          line(bins, { ...at, ...LINES.main, strokeWidth: 1.5 }),
          dot(bins, { ...at, r: 'count', fill: INK.accent, stroke: INK.paper }),
        ],
      }}
    >
      On the diagonal, a risk of 0.8 means that 80% of such answers are unsupported. Above it, the verifier is too
      trusting; below, too wary.
    </Chart>
  );
}

const BINS = 20;

export function Risks(props: { title: string; of: string; risks: readonly number[]; threshold: number }): JSX.Element {
  const { title, of, risks, threshold } = props;
  const counts = Array.from({ length: BINS }, () => 0);
  for (const risk of risks) counts[Math.max(0, Math.min(BINS - 1, Math.floor(risk * BINS)))]!++;
  return (
    <Chart
      title={title}
      options={{
        height: 230,
        x: { domain: [0, 1], ticks: 5, label: 'Risk' },
        y: { label: of, grid: true, ticks: Math.min(4, Math.max(...counts)), tickFormat: ',d', nice: true },
        marks: [
          rectY(counts, {
            x1: (_, bin) => bin / BINS,
            x2: (_, bin) => (bin + 1) / BINS,
            y1: 0,
            y2: counts,
            fill: INK.noise,
            insetLeft: 1,
          }),
          ruleY([0], LINES.guide),
          ruleX([threshold], { stroke: INK.accent, strokeWidth: 2 }),
          text([`Threshold ${decimal(threshold)}`], {
            x: Math.min(0.88, Math.max(0.2, threshold)),
            frameAnchor: 'top',
            dy: -16,
            fill: INK.accent,
            fontWeight: 600,
          }),
        ],
      }}
    >
      {of} from the threshold up are flagged. Those close to it are the ones that another threshold would change.
    </Chart>
  );
}
