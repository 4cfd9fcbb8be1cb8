import type { JSX } from 'preact';
import type { RowError } from '../../evaluate/result.ts';
import type { Estimate, Metrics } from '../../math/metrics.ts';
import { counted } from '../../text/format.ts';
import { Section, Table } from './layout.tsx';

export const decimal = (value: number): string => (Number.isFinite(value) ? value.toFixed(2) : '–');

export function intervalOf({ low, high }: Estimate, format: (value: number) => string = decimal): string {
  return `${format(low)} to ${format(high)}`;
}

export function Estimated(props: { estimate: Estimate | null; format?: (value: number) => string }): JSX.Element {
  const { estimate, format = decimal } = props;
  if (!estimate) return <span class="muted">–</span>;
  return (
    <>
      {format(estimate.value)} <small>{intervalOf(estimate, format)}</small>
    </>
  );
}

const METRICS: readonly [keyof Metrics, string][] = [
  ['auc', 'AUC'],
  ['balancedAccuracy', 'Balanced accuracy'],
  ['f1', 'F1'],
  ['missRate', 'Unsupported answers missed'],
  ['falseFlagRate', 'Supported answers flagged'],
  ['calibrationError', 'Calibration error'],
];

export function MetricsTable(props: { columns: readonly [string, Record<keyof Metrics, Estimate>][] }): JSX.Element {
  return (
    <Table
      header={['With 95% intervals', ...props.columns.map(([name]) => name)]}
      rows={METRICS.map(([key, title]) => [
        title,
        ...props.columns.map(([name, metrics]) => <Estimated key={name} estimate={metrics[key]} />),
      ])}
    />
  );
}

export function RowErrors({ errors }: { errors: readonly RowError[] }): JSX.Element | null {
  if (errors.length === 0) return null;
  return (
    <Section title={`${counted(errors.length, 'row')} could not be checked`} lead="No figure here counts them.">
      <ul class="notice bad">
        {errors.map(({ id, error }, row) => (
          <li key={row}>
            <bdi class="name">{id}</bdi>: {error.message}
          </li>
        ))}
      </ul>
    </Section>
  );
}
