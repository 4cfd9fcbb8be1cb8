// Users' text goes into a prompt as marked-off data, which can't close its own marks.
export function marked(tag: 'passage' | 'claim' | 'user' | 'assistant', text: string): string {
  return `<${tag}>\n${defused(text)}\n</${tag}>`;
}

/** Escapes these marks, and the `<|…|>` that local servers read as the end of a turn. */
export function defused(text: string): string {
  return text.replace(/<(?=\||[\s/]{0,20}(?:passage|claim|user|assistant)\b)/gi, '&lt;');
}
