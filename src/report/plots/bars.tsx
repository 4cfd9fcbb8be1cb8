import { barX, ruleX, ruleY, text } from '@observablehq/plot';
import type { ComponentChildren, JSX } from 'preact';
import { percent } from '../../text/format.ts';
import { Chart, INK, LINES, SHARE_AXIS } from './chart.tsx';

export interface Bar {
  readonly name: string;
  readonly value: number;
  /** The ends of a 95% interval. */
  readonly low?: number;
  readonly high?: number;
  /** Sets off the bar that the others are compared with. */
  readonly stands?: boolean;
}

interface Props {
  readonly title: string;
  readonly axis: string;
  readonly bars: readonly Bar[];
  readonly children: ComponentChildren;
}

/** Shares from 0 to 1, each named and with its figure. */
export function Bars({ title, axis, bars, children }: Props): JSX.Element {
  const ranged = bars.filter(({ low }) => low !== undefined);
  const range = { y: 'name', x1: 'low', x2: 'high' };
  return (
    <Chart
      title={title}
      options={{
        height: 56 + 34 * bars.length,
        marginTop: 6,
        marginLeft: 116,
        marginRight: 48,
        x: { ...SHARE_AXIS, ticks: [0, 0.5, 1], label: axis },
        y: { domain: bars.map(({ name }) => name), label: null, padding: 0.35 },
        marks: [
          barX(bars, { x: 'value', y: 'name', fill: ({ stands }: Bar) => (stands ? INK.accent : INK.noise) }),
          ruleX([0], LINES.guide),
          ruleY(ranged, { ...range, stroke: INK.paper, strokeWidth: 4 }),
          ruleY(ranged, { ...range, stroke: INK.text, strokeWidth: 1.5, marker: 'tick' }),
          text(bars, {
            x: ({ value, high }: Bar) => high ?? value,
            y: 'name',
            text: ({ value }: Bar) => percent(value),
            dx: 7,
            textAnchor: 'start',
            fill: INK.text,
          }),
        ],
      }}
    >
      {children}
    </Chart>
  );
}
