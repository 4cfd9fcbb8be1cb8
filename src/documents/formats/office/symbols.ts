import { checkBox, unread } from '../inline.ts';

/** Ticks, crosses and boxes, by their codes in the fonts that Office draws them from. */
const SYMBOLS: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  wingdings: {
    252: '✓',
    251: '✗',
    254: checkBox(true),
    253: '☒',
    120: '☒',
    168: checkBox(false),
    111: checkBox(false),
    113: checkBox(false),
    224: '→',
    232: '→',
    167: '▪',
    159: '•',
    108: '•',
  },
  'wingdings 2': { 80: '✓', 79: '✗', 82: checkBox(true), 83: '☒', 84: '☒', 163: checkBox(false) },
  webdings: { 97: '✓', 114: '✗' },
};
/** The Symbol font from code 0x41 and from 0xA3, where it departs from ASCII. A space is a sign that isn't read. */
const SYMBOL_FONT = [
  [0x41, 'ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_ αβχδεφγηιϕκλμνοπθρστυϖωξψζ'],
  [0xa3, '≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…'],
  [0xd2, '®©™∏√⋅'],
] as const;

/** In a symbol font, "ü" is a tick and "³" is "≥". Other text comes back as it is. */
export function inFont(text: string, font = ''): string {
  const name = font.toLowerCase();
  if (!/^(?:symbol|wingdings.*|webdings)$/.test(name)) return text;
  return text.replace(/[!-ÿ\uF021-\uF0FF]/g, (character) => {
    const code = character.charCodeAt(0) & 0xff;
    if (name !== 'symbol') return SYMBOLS[name]?.[code] ?? unread('symbol');
    if (code < 0x41) return String.fromCharCode(code);
    return SYMBOL_FONT.map(([first, signs]) => signs[code - first]?.trim()).find(Boolean) ?? unread('symbol');
  });
}
