import type { JSX } from 'preact';

/** The name beside the electrician's sign for ground. */
export function Brand(): JSX.Element {
  return (
    <span class="brand">
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <path d="M10 2v7M2 9h16M5 13h10M8 17h4" />
      </svg>
      groundwire
    </span>
  );
}
