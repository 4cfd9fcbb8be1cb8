// Databases keep text as UTF-8, which has no lone surrogates, and PostgreSQL refuses NUL too. These are written as
// the noncharacter U+FFFF and four hexadecimal digits. Ordinary text is stored as it is.

export function escapeText(text: string): string {
  return text.replace(/[\0\p{Cs}\uffff]/gu, (unit) => `\uffff${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function unescapeText(stored: string): string {
  return stored.replace(/\uffff([\da-f]{4})/g, (_, digits: string) => String.fromCharCode(Number.parseInt(digits, 16)));
}
