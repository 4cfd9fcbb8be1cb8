import { wordsOf } from '../../text/words.ts';

/** Words on one side of a slash oppose those on the other sides. */
const OPPOSITIONS = `
  increase rise rose grow grew growth raise gain boost higher expand improve enhance maximize upgrade strengthen / decrease fall fell drop decline reduce lower cut shrink worsen minimize downgrade weaken diminish
  more most many majority / less fewer least few minority; high tall / low; large big huge major / small tiny minor; long longer / short shorter brief
  good better best great excellent positive favorable superior outperform / bad worse worst poor terrible negative inferior underperform
  easy easier simple / hard difficult complex complicated; fast faster quick rapid / slow slower; cheap cheaper affordable / expensive costly
  strong stronger / weak weaker; early earlier before prior within / late later after; new modern young younger / old older ancient; first / last
  win won victory succeed success successful / lose lost defeat fail failure; profit / loss; buy bought purchase / sell sold; lend / borrow; save / waste spend
  accept approve agree support allow permit / reject refuse deny decline oppose forbid prohibit ban prevent; include add / exclude remove omit
  open / close shut; start begin began / end stop finish cancel; enable / disable; arrive enter / leave depart exit; send / receive; import / export
  love enjoy happy pleased satisfied excited glad / hate dislike sad angry upset disappointed annoyed; praise / criticize complain; remember / forget forgot
  safe secure / dangerous risky harmful; true correct / false wrong; guilty / innocent; alive survive / dead die; present / absent; same similar / different
  required mandatory compulsory / optional voluntary; free / paid; public / private; internal inside indoor / external outside outdoor; manual / automatic automated
  maximum / minimum; above / below; full / empty; hot warm / cold cool; wet / dry; heavy / light; rich / poor; permanent / temporary; common often frequently / rare rarely seldom
  advantage benefit / disadvantage drawback; always / never sometimes; confident optimistic / doubtful pessimistic skeptical; left / right; top / bottom
  north northern / south southern / east eastern / west western; man men male boy / woman women female girl; father / mother / son / daughter / brother / sister; husband / wife
  morning / afternoon / evening night; today / tomorrow / yesterday; daily / weekly / monthly / quarterly / annual annually yearly
  second / minute / hour / day / week / month / year; spring / summer / autumn / winter
  monday / tuesday / wednesday / thursday / friday / saturday / sunday; weekday / weekend
  january / february / march / april / june / july / august / september / october / november / december
  red / blue / green / yellow / black / white / orange / purple / pink / brown / grey gray`;

const OPPOSITES = new Map<string, string[]>();
for (const opposition of OPPOSITIONS.split(/[;\n]/)) {
  const sides = opposition.split('/').map((side) => wordsOf(side).map(({ stem }) => stem));
  for (const side of sides) {
    const others = sides.filter((other) => other !== side).flat();
    for (const stem of side) OPPOSITES.set(stem, [...(OPPOSITES.get(stem) ?? []), ...others]);
  }
}

const PREFIXES = ['un', 'in', 'im', 'ir', 'il', 'dis', 'non'];

/** The stems that say the opposite: listed ones, and the same with or without a negating prefix. */
export function oppositesOf(stem: string): string[] {
  const prefixed = PREFIXES.map((prefix) =>
    stem.startsWith(prefix) && stem.length > prefix.length + 3 ? stem.slice(prefix.length) : prefix + stem,
  );
  return [...(OPPOSITES.get(stem) ?? []), ...(stem.length > 3 ? prefixed : [])];
}
