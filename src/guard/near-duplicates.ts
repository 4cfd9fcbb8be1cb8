/** One text may have this share of its words more than the other. */
const EXTRA_SHARE = 0.1;
const ARTICLES = /^(?:a|an|the)$/i;
const OUTER_PUNCTUATION = /^[("“‘'*[]+|(?<![)"”’'*\].,;:!?])[)"”’'*\].,;:!?]+$/g;
const MARKUP = /^(?:#+|[•–—]|)$/;
/** Small words that change a fact when added. */
const DECISIVE = new Set(
  `no not never none nor neither cannot without except unless only half once twice zero one two three four five six
  seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty
  fifty sixty seventy eighty ninety hundred thousand million billion`.split(/\s+/),
);

/**
 * Keeps the first of each set of near-identical items. Texts are near-identical when they differ only in spacing,
 * punctuation, articles and a few added ordinary words. A word that is replaced or moved keeps both, because it may
 * be the number, code or name that the question is about. Every pair is compared, so the list should be short.
 */
export function dropNearDuplicates<Item>(items: readonly Item[], textOf: (item: Item) => string): Item[] {
  const kept: { item: Item; words: string[] }[] = [];
  for (const item of items) {
    const words = comparableWords(textOf(item));
    // Passages given as bare vectors have no text to compare.
    if (words.length === 0 || !kept.some((other) => areNearIdentical(words, other.words))) kept.push({ item, words });
  }
  return kept.map(({ item }) => item);
}

/** Signs and inner punctuation stay, so that -5, 1.5, C++ and C# remain themselves. "Plan A" keeps its A. */
function comparableWords(text: string): string[] {
  return text
    .normalize('NFC')
    .split(/\s+/)
    .map((word) => word.replace(OUTER_PUNCTUATION, '').replaceAll('’', "'"))
    .filter((word) => !MARKUP.test(word) && (word === 'A' || !ARTICLES.test(word)));
}

function areNearIdentical(a: readonly string[], b: readonly string[]): boolean {
  const [shorter, longer] = a.length <= b.length ? [a, b] : [b, a];
  if (longer.length - shorter.length > EXTRA_SHARE * longer.length) return false;
  let matched = 0;
  for (const word of longer) {
    if (matched < shorter.length && withoutCapital(word) === withoutCapital(shorter[matched]!)) matched++;
    else if (!/^\p{Ll}+$/u.test(word) || DECISIVE.has(word)) return false;
  }
  return matched === shorter.length;
}

/** Only a word's first capital is style. Others carry meaning, as in Mb and MB. */
function withoutCapital(word: string): string {
  return /^\p{Lu}\p{Ll}{2,}$/u.test(word) ? word.toLowerCase() : word;
}
