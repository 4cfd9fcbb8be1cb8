import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Label } from '../../evaluate/review/label-file.ts';

interface Props {
  readonly onLabel: ((label: Label) => void) | undefined;
  readonly onUndo: (() => void) | undefined;
}

/** The labels, each with a key and a button. */
export function Choices({ onLabel, onUndo }: Props): JSX.Element {
  const giving = (label: Label): (() => void) | undefined => onLabel && (() => onLabel(label));
  const choices = [
    { key: 'S', name: 'Supported', tone: 'good', act: giving(0) },
    { key: 'U', name: 'Unsupported', tone: 'bad', act: giving(1) },
    { key: 'N', name: 'Not sure', tone: 'plain', act: giving('unsure') },
    { key: 'Z', name: 'Undo', tone: 'plain', act: onUndo },
  ];
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      choices.find(({ key }) => key === event.key.toUpperCase())?.act?.();
    };
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  });
  return (
    <fieldset class="choices">
      <legend>Do the sources back all that the answer says?</legend>
      {choices.map(({ key, name, tone, act }) => (
        <button key={key} type="button" class={tone} aria-keyshortcuts={key} disabled={!act} onClick={act}>
          {name} <kbd>{key}</kbd>
        </button>
      ))}
    </fieldset>
  );
}
