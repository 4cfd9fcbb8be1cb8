import type { Audit, PassageExample } from '../../collection/audit.ts';
import { excerpt, styled } from '../terminal.ts';
import { counted, indent, percent } from './format.ts';

const SHOWN = 5;

export function renderAudit(audit: Audit): string {
  const { documents, passages, examined, questions, noiseFloor } = audit;
  const sampled = examined < passages ? `, of which a random ${examined.toLocaleString('en-US')} were examined` : '';
  const sections: [title: string, lines: string[]][] = [
    ['Boilerplate', boilerplate(audit)],
    ['Groups that stand apart', groups(audit)],
    ['Duplicates', duplicates(audit)],
    ['Passages that turn up for too many questions', hubs(audit)],
    [
      'Noise floor',
      [
        `Unrelated ${noiseFloor.basis === 'passages' ? 'passages' : 'vectors'} have a cosine of ${noiseFloor.mean.toFixed(3)} ± ${noiseFloor.standardDeviation.toFixed(3)}.`,
        `--gate noise-floor passes from ${(noiseFloor.mean + 2 * noiseFloor.standardDeviation).toFixed(3)} at 2σ; the default gate calibrates itself instead.`,
      ],
    ],
  ];
  const heading = `${counted(documents, 'document')}, ${counted(passages, 'passage')}${sampled}; ${counted(questions, 'sample question')}.`;
  return [heading, ...sections.map(([title, lines]) => `${styled('bold', title)}\n${indent(lines.join('\n'))}`)].join(
    '\n\n',
  );
}

function example({ documentId, text }: PassageExample): string {
  return `${excerpt(documentId, 60)}${text && `: "${excerpt(text, 80)}"`}`;
}

function listed<T>(items: readonly T[], show: (item: T) => string): string[] {
  const more = items.length > SHOWN ? [`… and ${items.length - SHOWN} more; --json has them all.`] : [];
  return [...items.slice(0, SHOWN).map((item) => `- ${show(item)}`), ...more];
}

function boilerplate({ boilerplate: entries, boilerplateRemoved }: Audit): string[] {
  if (entries.length === 0) return ['None found.'];
  return [
    ...listed(entries, ({ text, documents }) => `in ${counted(documents, 'document')}: "${excerpt(text, 140)}"`),
    boilerplateRemoved
      ? 'The guard leaves this out of what is embedded and reranked, in questions too. One copy stays searchable.'
      : 'This index was built with the guard off, so it is searched like any other text.',
  ];
}

function groups({ groups: found, storedRepairs }: Audit): string[] {
  const stored =
    storedRepairs > 0
      ? [
          `The index's stored repair removes ${counted(storedRepairs, 'direction')}; this report is of the vectors before it.`,
        ]
      : [];
  const lines = listed(found, ({ size, share, separation, evidence, examples }) => {
    const verdict = !evidence
      ? 'A topic or an artifact: only real questions can tell (--guard-sample FILE). The guard leaves it alone.'
      : evidence.isArtifact
        ? 'An artifact: the questions are shifted along it too. `index --guard-sample FILE` projects it out for good.'
        : 'A topic, going by the questions. The guard leaves it alone.';
    const summary = `${counted(size, 'passage')} (${percent(share)}), ${separation.toFixed(1)} standard deviations from the rest.`;
    return `${summary}\n${indent([verdict, ...examples.slice(0, 3).map(example)].join('\n'))}`;
  });
  return [...(found.length > 0 ? lines : ['None found.']), ...stored];
}

function duplicates({ duplicates: sets }: Audit): string[] {
  if (sets.length === 0) return ['None found.'];
  return [
    ...listed(sets, (set) => `${set.length} copies of ${example(set[0]!)}`),
    'The guard keeps them all, and shows one copy of a text in each result.',
  ];
}

function hubs({ hubs: found, questions }: Audit): string[] {
  if (questions === 0) return ['Not checked: this takes real questions (--guard-sample FILE).'];
  if (found.length === 0) return ['None found.'];
  return [
    ...listed(found, (hub) => `in the top 10 for ${percent(hub.share)} of questions: ${example(hub)}`),
    'The guard only reports these. A repair often cures them.',
  ];
}
