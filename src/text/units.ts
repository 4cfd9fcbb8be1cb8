export interface Unit {
  readonly dimension: string;
  /** How many of the dimension's base unit it is. */
  readonly size: number;
}

const SIZES: Readonly<Record<string, Readonly<Record<string, number>>>> = {
  percent: { '%|％|percent|per cent|pct': 1, 'basis point|bps': 0.01 },
  dollar: { '$|us$|usd|dollar|us dollar': 1 },
  euro: { '€|eur|euro': 1 },
  pound: { '£|gbp': 1, 'p|pence': 0.01 },
  yen: { '¥|jpy|yen': 1 },
  rupee: { '₹|inr|rupee': 1 },
  franc: { 'chf|franc': 1 },
  cent: { 'cent|¢': 1 },
  mass: {
    'µg|μg|mcg|microgram': 1e-6,
    'mg|milligram': 1e-3,
    'g|gram': 1,
    'kg|kilo|kilogram': 1e3,
    tonne: 1e6,
    'oz|ounce': 28.3495,
    lb: 453.592,
  },
  length: {
    'nm|nanometre|nanometer': 1e-9,
    'mm|millimetre|millimeter': 1e-3,
    'cm|centimetre|centimeter': 1e-2,
    'm|metre|meter': 1,
    'km|kilometre|kilometer': 1e3,
    'inch|inches': 0.0254,
    'ft|foot|feet': 0.3048,
    'yd|yard': 0.9144,
    'mi|mile': 1609.344,
  },
  volume: {
    'ml|millilitre|milliliter': 1e-3,
    'l|litre|liter': 1,
    'tsp|teaspoon': 0.00493,
    'tbsp|tablespoon': 0.01479,
    cup: 0.2366,
    'gal|gallon': 3.785,
  },
  duration: {
    'ms|millisecond': 1e-3,
    'sec|second': 1,
    'min|minute': 60,
    'h|hr|hour': 3600,
    'day|calendar day': 86_400,
    week: 604_800,
    month: 2_629_800,
    'yr|year': 31_557_600,
    decade: 315_576_000,
  },
  'business day': { 'business day|working day': 1 },
  data: {
    byte: 1,
    'kb|kib|kilobyte': 1e3,
    'mb|mib|megabyte': 1e6,
    'gb|gib|gigabyte': 1e9,
    'tb|tib|terabyte': 1e12,
    'kbit|kbps|kilobit': 1e3 / 8,
    'mbit|mbps|megabit': 1e6 / 8,
    'gbit|gbps|gigabit': 1e9 / 8,
  },
  speed: { 'km/h|kph': 1, mph: 1.609344 },
  power: { milliwatt: 1e-3, 'w|watt': 1, 'kw|kilowatt': 1e3, 'mw|megawatt': 1e6, 'gw|gigawatt': 1e9 },
  frequency: { hz: 1, khz: 1e3, mhz: 1e6, ghz: 1e9 },
  celsius: { '°c|° c|℃|celsius|degrees c|degrees celsius': 1 },
  fahrenheit: { '°f|° f|℉|fahrenheit|degrees f|degrees fahrenheit': 1 },
};

const UNITS = new Map(
  Object.entries(SIZES).flatMap(([dimension, sizes]) =>
    Object.entries(sizes).flatMap(([names, size]) =>
      names.split('|').map((name) => [name, { dimension, size }] as const),
    ),
  ),
);

/** Matches any unit's name, longest first, singular or plural. */
export const UNIT_PATTERN: string = [...UNITS.keys()]
  .sort((a, b) => b.length - a.length)
  .map((name) => name.replace('$', '\\$') + (/[a-z]{2}$/.test(name) ? 's?' : ''))
  .join('|');

/** Symbols that mean another unit in another case. */
const CASED = new Map(Object.entries({ Kb: 'kbit', Mb: 'mbit', Gb: 'gbit', MBps: 'mb', GBps: 'gb', mW: 'milliwatt' }));

export function unitNamed(name: string): Unit | undefined {
  const lower = CASED.get(name) ?? name.toLowerCase();
  return UNITS.get(lower) ?? UNITS.get(lower.replace(/s$/, ''));
}

const CENTS_IN: ReadonlySet<string> = new Set(['dollar', 'euro']);

/** How many of `to` make one `from`, or undefined when they measure different things. */
export function rateOf(from: Unit, to: Unit): number | undefined {
  if (from.dimension === to.dimension) return from.size / to.size;
  if (from.dimension === 'cent' && CENTS_IN.has(to.dimension)) return 0.01;
  return to.dimension === 'cent' && CENTS_IN.has(from.dimension) ? 100 : undefined;
}
