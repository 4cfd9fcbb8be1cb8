import { line, ruleX, text } from '@observablehq/plot';
import type { JSX } from 'preact';
import { upperTail } from '../../math/normal.ts';
import { percent, sigmas } from '../../text/format.ts';
import { Chart, INK, LINES, SHARE_AXIS } from './chart.tsx';
import type { QuestionGroup } from './gate.tsx';

export interface RateCurve {
  readonly name: string;
  readonly line: 'main' | 'second' | 'third';
  readonly points: readonly (readonly [sigma: number, share: number])[];
}

const SIGMAS = Array.from({ length: 101 }, (_, step) => step / 20);

export function passRatesOf({ name, zScores }: QuestionGroup, line: RateCurve['line']): RateCurve {
  const shareAt = (sigma: number): number => zScores.filter((z) => z >= sigma).length / zScores.length;
  return { name, line, points: zScores.length > 0 ? SIGMAS.map((sigma) => [sigma, shareAt(sigma)]) : [] };
}

export const EXPECTED_FALSE_ALARMS: RateCurve = {
  name: 'Expected of noise',
  line: 'third',
  points: SIGMAS.map((sigma) => [sigma, upperTail(sigma)]),
};

export function PassRates(props: { sigma: number; curves: readonly RateCurve[] }): JSX.Element {
  const { sigma } = props;
  const curves = props.curves.filter(({ points }) => points.length > 0);
  return (
    <Chart
      title="Pass rates against sigma"
      legend={curves.map(({ line, name }) => [line, name])}
      options={{
        x: { label: 'Threshold (σ)' },
        y: { ...SHARE_AXIS, label: 'Share' },
        marks: [
          ruleX([sigma], { stroke: INK.muted }),
          text([`Now ${sigmas(sigma)}`], { x: sigma, y: 1, dy: -12, fill: INK.muted }),
          curves.map((curve) => line(curve.points, LINES[curve.line])),
        ],
      }}
    >
      A higher sigma lets less noise through, and refuses more questions. At {sigmas(sigma)},{' '}
      {percent(upperTail(sigma))} of noise is expected to pass.
    </Chart>
  );
}
