import type { ComponentChildren, JSX } from 'preact';

export type Tone = 'good' | 'doubt' | 'bad' | 'plain';

/** Each tone has a sign too, so that colour is never all that tells them apart. */
export const SIGNS: Record<Tone, string> = { good: '✓', doubt: '?', bad: '✕', plain: '–' };

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return (
    <span class={`badge ${tone}`}>
      <span aria-hidden="true">{SIGNS[tone]}</span> {children}
    </span>
  );
}

export function Section(props: { title: string; lead?: ComponentChildren; children?: ComponentChildren }): JSX.Element {
  return (
    <section>
      <h2>{props.title}</h2>
      {props.lead && <p class="lead">{props.lead}</p>}
      {props.children}
    </section>
  );
}

export type Stat = readonly [name: string, value: string, detail?: string];

/** Headline figures. Those that don't apply may be left as holes. */
export function Stats({ items }: { items: readonly (Stat | false | null | undefined)[] }): JSX.Element {
  return (
    <dl class="stats">
      {items.map(
        (item) =>
          item && (
            <div key={item[0]}>
              <dt>{item[0]}</dt>
              <dd class="value">{item[1]}</dd>
              {item[2] && <dd>{item[2]}</dd>}
            </div>
          ),
      )}
    </dl>
  );
}

interface TableProps {
  readonly header: readonly string[];
  readonly rows: readonly (readonly ComponentChildren[])[];
}

export function Table({ header, rows }: TableProps): JSX.Element {
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {header.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([first, ...rest], row) => (
            <tr key={row}>
              <th scope="row" dir="auto">
                {first}
              </th>
              {rest.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** More would make a page too large to open. */
const MOST_ROWS = 5000;

/** A list of rows that open. */
export function Rows<Row>(props: {
  of: readonly Row[];
  children: (row: Row, place: number) => JSX.Element;
}): JSX.Element {
  const leftOut = props.of.length - MOST_ROWS;
  return (
    <>
      <div class="rows">{props.of.slice(0, MOST_ROWS).map(props.children)}</div>
      {leftOut > 0 && <p class="lead">{leftOut.toLocaleString('en-US')} more are counted above, but not listed.</p>}
    </>
  );
}

export function Warnings({ messages }: { messages: readonly string[] }): JSX.Element {
  return (
    <>
      {[...new Set(messages)].map((message) => (
        <p key={message} class="notice doubt">
          <strong>Warning.</strong> {message}
        </p>
      ))}
    </>
  );
}
