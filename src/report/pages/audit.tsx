import type { JSX } from 'preact';
import type { Audit, PassageExample } from '../../collection/audit.ts';
import { counted, percent } from '../../text/format.ts';
import { Badge, Section, Stats, Table } from '../components/layout.tsx';
import { Passage } from '../components/passages.tsx';
import type { Contents } from '../contents.ts';
import { Bars } from '../plots/bars.tsx';
import { Leverage } from '../plots/leverage.tsx';

const LISTED = 20;
const PLOTTED_GROUPS = 6;

export function AuditPage({ audit, leverage }: Contents['audit']): JSX.Element {
  const { passages, examined, questions, groups, boilerplate, duplicates, hubs, noiseFloor, storedRepairs } = audit;
  const artifacts = groups.filter(({ evidence }) => evidence?.isArtifact).length;
  const plotted = leverage && { ...leverage, groups: leverage.groups.slice(0, PLOTTED_GROUPS) };
  return (
    <>
      <Stats
        items={[
          [
            'Passages',
            passages.toLocaleString('en-US'),
            examined < passages
              ? `${examined.toLocaleString('en-US')} examined`
              : `in ${counted(audit.documents, 'document')}`,
          ],
          [
            'Groups apart',
            String(groups.length),
            questions > 0 ? counted(artifacts, 'artifact') : 'no sample of questions',
          ],
          ['Boilerplate', String(boilerplate.length), 'repeated texts'],
          ['Duplicates', String(duplicates.length), 'sets of passages'],
          ['Noise floor', noiseFloor.mean.toFixed(3), `cosine, ± ${noiseFloor.standardDeviation.toFixed(3)}`],
        ]}
      />
      <Section
        title="Groups that stand apart"
        lead={`A group is a topic, or an artifact that has nothing to do with meaning. Only real questions tell which.${
          storedRepairs > 0
            ? ` This is before the stored repair, which removes ${counted(storedRepairs, 'direction')}.`
            : ''
        }`}
      >
        <div class="columns">
          {plotted ? (
            <Leverage profile={plotted} names={plotted.groups.map((_, place) => `Group ${place + 1}`)} />
          ) : (
            <p class="muted">The passages are too few, or too alike, to measure leverage.</p>
          )}
          {groups.map((group, place) => (
            <Group key={place} name={`Group ${place + 1}`} group={group} />
          ))}
        </div>
      </Section>
      <Findings
        title="Boilerplate"
        lead={
          audit.boilerplateRemoved
            ? 'The guard leaves this out of what is embedded and reranked. One copy stays searchable.'
            : 'This index was built with the guard off, so this is searched like any other text.'
        }
        header={['Text', 'Documents']}
        rows={boilerplate.map(({ text, documents }) => [text, documents.toLocaleString('en-US')])}
      />
      <Findings
        title="Duplicates"
        lead="The guard keeps them all, and shows one copy of a text in each result."
        header={['Passage', 'Copies']}
        rows={duplicates.map((set) => [exampleOf(set[0]!), String(set.length)])}
      />
      <Findings
        title="Passages that turn up for too many questions"
        lead="The guard only reports these. A repair often cures them."
        otherwise={questions === 0 ? 'Not checked: this takes real questions (--guard-sample FILE).' : undefined}
        header={['Passage', 'In the top 10 for']}
        rows={hubs.map((hub) => [exampleOf(hub), percent(hub.share)])}
      />
    </>
  );
}

function exampleOf({ documentId, text }: PassageExample): JSX.Element {
  return (
    <>
      <bdi class="name">{documentId}</bdi> {text.length > 240 ? `${text.slice(0, 240)}…` : text}
    </>
  );
}

interface FindingsProps {
  readonly title: string;
  readonly lead: string;
  readonly otherwise?: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly (string | JSX.Element)[])[];
}

function Findings({ title, lead, otherwise = 'None found.', header, rows }: FindingsProps): JSX.Element {
  return (
    <Section title={title} lead={rows.length > 0 ? lead : otherwise}>
      {rows.length > 0 && <Table header={header} rows={rows.slice(0, LISTED)} />}
      {rows.length > LISTED && <p class="muted">{rows.length - LISTED} more are left out; --json has them all.</p>}
    </Section>
  );
}

function Group({ name, group }: { name: string; group: Audit['groups'][number] }): JSX.Element {
  const { size, share, separation, evidence, examples } = group;
  return (
    <div class="card">
      <h3>
        {name}{' '}
        <Badge tone={!evidence ? 'doubt' : evidence.isArtifact ? 'bad' : 'good'}>
          {!evidence ? 'Topic or artifact' : evidence.isArtifact ? 'Artifact' : 'Topic'}
        </Badge>
      </h3>
      <p>
        {counted(size, 'passage')} ({percent(share)}), {separation.toFixed(1)} standard deviations from the rest.{' '}
        {!evidence && 'Give real questions with --guard-sample FILE to tell which.'}
        {evidence?.isArtifact && 'To project it out for good, run index with --guard-sample FILE.'}
      </p>
      {evidence && evidence.shareBefore !== null && evidence.shareAfter !== null && (
        <Bars
          title="Its pull on the questions"
          axis="The group's share"
          bars={[
            { name: 'Of the corpus', value: share },
            { name: 'Of the top 5', value: evidence.shareBefore, stands: true },
            { name: 'Best, repaired', value: evidence.shareAfter },
          ]}
        >
          For the {percent(evidence.shifted)} of questions that lean its way. Once repaired, an artifact falls back to
          its share of the corpus; a topic keeps the best passage.
        </Bars>
      )}
      <details class="aside">
        <summary>{counted(examples.length, 'example')}</summary>
        {examples.map(({ documentId, text }, place) => (
          <Passage key={place} source={{ name: documentId, text }} />
        ))}
      </details>
    </div>
  );
}
