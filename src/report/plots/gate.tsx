import { dot, rect, ruleX, ruleY, text } from '@observablehq/plot';
import type { JSX } from 'preact';
import type { Noise } from '../../gate/histogram.ts';
import { SUPPORTING_SIGMA } from '../../gate/sigma.ts';
import { sigmas } from '../../text/format.ts';
import type { Candidate } from '../components/candidates.tsx';
import { Chart, INK, LINES, scatter } from './chart.tsx';

const SIGMA_AXIS = { label: 'Standard deviations above noise (σ)' };
const NOISE_NAMES = { bank: 'off-topic questions', own: 'off-topic questions of yours', pairs: 'random pairs' };
const NOISE_HEIGHT = 115;
const ROW_HEIGHT = 18;
const LOWEST = -3;
const MOST_ROWS = 20;

interface Point {
  readonly zScore: number;
  readonly passes: boolean;
  /** From 0, downwards from the foot of the histogram. It need not be whole. */
  readonly row: number;
}

interface NoiseChartProps {
  readonly title: string;
  readonly noise: Noise | null;
  readonly sigma: number;
  readonly points: readonly Point[];
  readonly rows: number;
  /** Gives each point's row a line and a number. */
  readonly numbered?: boolean;
  /** Sets of rows with a name, each by its first row. */
  readonly bands?: readonly { readonly row: number; readonly name: string }[];
  /** A second threshold, for all rows but the first. */
  readonly supporting?: number;
  readonly children: string;
}

/** The histogram of noise and the threshold, with points on the same scale beneath. */
function NoiseChart(props: NoiseChartProps): JSX.Element {
  const { title, noise, sigma, points, rows, numbered, bands = [], supporting, children } = props;
  const lowest = Math.min(LOWEST, sigma);
  const bins = noise?.bins.filter(({ from }) => from >= lowest) ?? [];
  const top = 1.1 * Math.max(0.01, ...bins.map(({ share }) => share));
  const highest = points.reduce((most, { zScore }) => Math.max(most, Math.ceil(zScore + 0.3)), Math.max(6, sigma + 1));
  const yOf = ({ row }: { row: number }): number => (-top * (row + 0.8) * ROW_HEIGHT) / NOISE_HEIGHT;
  const bottom = rows > 0 ? yOf({ row: rows - 0.2 }) : 0;
  const at = { x: ({ zScore }: Point) => Math.max(lowest, zScore), y: yOf };
  const lined = numbered ? points : [];
  const step = top > 0.25 ? 0.1 : 0.05;
  return (
    <Chart
      title={title}
      legend={[
        noise !== null && ['noise', `Noise: ${noise.count.toLocaleString('en-US')} ${NOISE_NAMES[noise.source]}`],
        points.length > 0 && ['filled', 'Passes'],
        points.length > 0 && ['hollow', 'Falls short'],
      ]}
      options={{
        height: 78 + NOISE_HEIGHT * (1 - bottom / top),
        x: { ...SIGMA_AXIS, domain: [lowest, highest], clamp: true },
        y: {
          label: noise && 'Share of noise',
          domain: [bottom, top],
          ticks: noise ? Array.from({ length: Math.floor(top / step) + 1 }, (_, tick) => tick * step) : [],
          tickFormat: '.0%',
        },
        marks: [
          rect([sigma], { x1: sigma, x2: highest, y1: bottom, y2: top, fill: INK.accent, fillOpacity: 0.08 }),
          rect(bins, { x1: 'from', x2: 'to', y1: 0, y2: 'share', fill: INK.noise, insetLeft: 1 }),
          ruleY([0, bottom], LINES.guide),
          ruleX([sigma], { stroke: INK.accent, strokeWidth: 2, className: 'threshold' }),
          text([`Threshold ${sigmas(sigma)}`], { x: sigma, y: top, dy: -10, fill: INK.accent, fontWeight: 600 }),
          ruleY(bands.slice(1), { y: ({ row }) => yOf({ row: row - 0.7 }), ...LINES.guide, strokeOpacity: 0.5 }),
          text(bands, { x: lowest, y: yOf, text: 'name', textAnchor: 'start', fill: INK.text }),
          ruleY(lined, { y: yOf, x1: lowest, x2: at.x, ...LINES.guide, strokeDasharray: '1 3' }),
          text(lined, { x: lowest, y: yOf, text: ({ row }: Point) => row + 1, dx: -12 }),
          ruleX([supporting], { y1: yOf({ row: 0.5 }), y2: bottom, stroke: INK.accent, strokeDasharray: '3 3' }),
          dot(points, {
            ...at,
            r: points.length > 40 ? 2.5 : 5,
            strokeWidth: points.length > 40 ? 1 : 1.5,
            stroke: ({ passes }: Point) => (passes ? INK.accent : INK.muted),
            fill: ({ passes }: Point) => (passes ? INK.accent : INK.paper),
          }),
        ],
      }}
    >
      {children}
    </Chart>
  );
}

interface PassagesProps {
  readonly noise: Noise | null;
  readonly sigma: number;
  readonly candidates: readonly Candidate[];
}

/** Where one question's passages fall. */
export function PassagesAgainstNoise({ noise, sigma, candidates }: PassagesProps): JSX.Element {
  const points = candidates
    .slice(0, MOST_ROWS)
    .map(({ passage, passes }, row) => ({ row, zScore: passage.zScore ?? LOWEST, passes }));
  const isCalibrated = noise !== null && noise.source !== 'pairs';
  const supporting =
    isCalibrated && points.length > 1 && points[0]!.passes ? Math.min(sigma, SUPPORTING_SIGMA) : undefined;
  return (
    <NoiseChart
      title="This question's passages against noise"
      {...{ noise, sigma, points, supporting }}
      rows={points.length}
      numbered
    >
      {isCalibrated
        ? `The best passage must reach the threshold. Once it does, the others need only reach ${sigmas(Math.min(sigma, SUPPORTING_SIGMA))}.`
        : 'A passage passes when it stands right of the threshold.'}
    </NoiseChart>
  );
}

export interface QuestionGroup {
  readonly name: string;
  readonly zScores: readonly number[];
}

const MOST_DOTS = 500;
/** In rows: one for the name, and the rest for the dots. */
const BAND = 3.3;

/** Where many questions fall, each by its best passage. */
export function QuestionsAgainstNoise(props: {
  noise: Noise | null;
  sigma: number;
  groups: readonly QuestionGroup[];
}): JSX.Element {
  const groups = props.groups.filter(({ zScores }) => zScores.length > 0);
  const points = groups.flatMap(({ zScores }, group) =>
    zScores
      .filter((_, index) => index % Math.ceil(zScores.length / MOST_DOTS) === 0)
      .map((zScore, index) => ({
        zScore,
        passes: zScore >= props.sigma,
        row: BAND * group + 1 + scatter(index),
      })),
  );
  const bands = groups.map(({ name }, group) => ({ name, row: BAND * group }));
  return (
    <NoiseChart title="Questions against noise" {...props} {...{ points, bands }} rows={BAND * groups.length}>
      {groups.length > 0
        ? 'Each dot is a question, placed by its best passage. Those that the corpus answers should stand well right of the threshold, and the others among the noise.'
        : 'A question passes when its best passage stands right of the threshold, where little of the noise reaches.'}
    </NoiseChart>
  );
}
