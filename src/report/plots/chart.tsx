import { type PlotOptions, plot } from '@observablehq/plot';
import { type ComponentChildren, createContext, h, type JSX } from 'preact';
import { useContext } from 'preact/hooks';

/** The document that Plot draws in. A browser has its own. */
export const PlotDocument = createContext<Document | undefined>(undefined);

/** The style sheet gives each a value for light and for dark. */
export const INK = {
  text: 'var(--ink)',
  muted: 'var(--muted)',
  noise: 'var(--noise)',
  accent: 'var(--accent)',
  contrast: 'var(--contrast)',
  paper: 'var(--card)',
} as const;

/** Lines differ in pattern as well as in colour. */
export const LINES = {
  main: { stroke: INK.accent, strokeWidth: 2.5 },
  second: { stroke: INK.contrast, strokeWidth: 2, strokeDasharray: '7 4' },
  third: { stroke: INK.muted, strokeWidth: 2, strokeDasharray: '2 4' },
  guide: { stroke: INK.noise, strokeWidth: 1 },
} as const;

export const SHARE_AXIS = { domain: [0, 1], ticks: 5, tickFormat: '%', grid: true } as const;

/** Spreads dots evenly from 0 to 1, by the golden ratio, so that they don't hide each other. */
export function scatter(index: number): number {
  return (0.5 + index * 0.618) % 1;
}

type Swatch = keyof typeof LINES | 'noise' | 'filled' | 'hollow';

interface ChartProps {
  readonly title: string;
  readonly options: PlotOptions;
  readonly legend?: readonly (readonly [Swatch, string] | false)[];
  /** A sentence that says what to see. */
  readonly children: ComponentChildren;
}

/** Every chart is narrow enough to stay legible when a phone scales it down. */
export function Chart({ title, options, legend = [], children }: ChartProps): JSX.Element {
  const drawn = plot({
    document: useContext(PlotDocument),
    className: 'plot',
    width: 440,
    height: 290,
    marginTop: 32,
    marginRight: 18,
    marginBottom: 46,
    marginLeft: 48,
    ...options,
    x: { labelAnchor: 'center', labelArrow: 'none', labelOffset: 42, ...options.x },
    y: { labelArrow: 'none', tickSize: 0, ...options.y },
  });
  return (
    <figure>
      <h3>{title}</h3>
      <svg class="plot" viewBox={drawn.getAttribute('viewBox')!} role="img" aria-label={title}>
        {childrenOf(drawn)}
      </svg>
      <p class="legend">
        {legend.map(
          (entry) =>
            entry && (
              <span key={entry[1]}>
                <i class={entry[0]} /> {entry[1]}
              </span>
            ),
        )}
      </p>
      <figcaption>{children}</figcaption>
    </figure>
  );
}

/** Through Preact, so that text in a plot is escaped like any other. Plot's own styles would break the page's policy. */
function childrenOf(parent: Element): ComponentChildren[] {
  return Array.from(parent.childNodes, (node) => {
    if (node.nodeType !== node.ELEMENT_NODE) return node.textContent;
    const element = node as Element;
    const attributes = Array.from(element.attributes, ({ name, value }) => [name, rounded(name, value)]);
    return element.localName === 'style'
      ? null
      : h(element.localName, Object.fromEntries(attributes), childrenOf(element));
  });
}

/** A hundredth of a pixel is enough, and halves the file. */
function rounded(name: string, value: string): string {
  return name.startsWith('aria-') ? value : value.replace(/(\.\d\d)\d+/g, '$1');
}
