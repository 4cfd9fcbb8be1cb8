import { dot, ruleX, text } from '@observablehq/plot';
import type { JSX } from 'preact';
import type { LeverageProfile } from '../../guard/leverage-profile.ts';
import { Chart, INK, scatter } from './chart.tsx';

/** A logarithmic axis has no place for 0. */
const LEAST = 1;
const TICKS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 3 * power]);

/** `names` are those of the groups. */
export function Leverage({ profile, names }: { profile: LeverageProfile; names: readonly string[] }): JSX.Element {
  const { groups, others, threshold, percentile } = profile;
  const rows = [...groups, others];
  const rowNames = [...names, groups.length > 0 ? 'Others' : 'All'];
  const cut = Math.max(LEAST, threshold);
  const all = [cut, ...rows.flat()].map((leverage) => Math.max(LEAST, leverage));
  const domain = [Math.min(...all) / 1.5, Math.max(...all) * 1.5];
  return (
    <Chart
      title="Leverage"
      options={{
        height: 80 + Math.max(130, 75 * rows.length),
        marginLeft: 72,
        x: {
          type: 'log',
          label: 'Leverage (logarithmic)',
          domain,
          ticks: TICKS.filter((tick) => tick >= domain[0]! && tick <= domain[1]!),
          grid: true,
          tickFormat: '~s',
        },
        y: { axis: null, domain: [rows.length, 0] },
        marks: [
          rows.map((leverages, row) =>
            dot(leverages, {
              x: (leverage: number) => Math.max(LEAST, leverage),
              y: (_, index) => row + 0.2 + 0.6 * scatter(index),
              r: 2.5,
              ...(row < groups.length
                ? { symbol: 'triangle', fill: INK.contrast, fillOpacity: 0.8 }
                : { fill: INK.muted, fillOpacity: 0.55 }),
            }),
          ),
          ruleX([cut], { stroke: INK.accent, strokeWidth: 2 }),
          text([`${percentile}th percentile`], { x: cut, y: 0, dy: -10, fill: INK.accent, fontWeight: 600 }),
          text(rowNames, { y: (_, row) => row + 0.5, frameAnchor: 'left', dx: -8, textAnchor: 'end' }),
        ],
      }}
    >
      Leverage is a passage's distance from the bulk of the corpus. <code>--guard filter</code> demotes all that stand
      right of the line, ordinary or not.{' '}
      {groups.length > 0 ? 'Triangles are passages of a group that stands apart.' : 'No group stands apart here.'}
    </Chart>
  );
}
