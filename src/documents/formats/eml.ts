import PostalMime, { type Address, type Email } from 'postal-mime';
import type { Document } from '../../core/document.ts';
import { messageOf } from '../../core/errors.ts';
import type { Limits } from '../../core/limits.ts';
import { decodeText } from '../encoding.ts';
import { unreadable } from '../problems.ts';
import { htmlToMarkdown } from './html.ts';
import { escapeMarkdown, finishLine, heading, unread } from './inline.ts';

/** The subject, the people, the date as the sender wrote it, the body, and the names of the attachments. */
export async function readEml(bytes: Buffer, limits?: Partial<Limits>): Promise<Omit<Document, 'id'>> {
  const email = await parse(bytes);
  const { subject = '', from, to = [], cc = [], html, text = '', attachments, date } = email;
  const fields = { From: namesOf(from ? [from] : []), To: namesOf(to), Cc: namesOf(cc), Date: headerOf(email, 'date') };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${finishLine(value)}` : []));
  // A reader is shown the HTML, and only there can text be struck out.
  const body = (html && htmlToMarkdown(html, limits)) || escapeMarkdown(text.replace(/\r\n?/g, '\n').trim());
  const attached = attachments
    .filter(({ related }) => !related)
    .map(({ filename }) => unread('attachment', filename ?? ''));
  const title = finishLine(subject);
  const metadata = { ...(from?.address && { from: from.address }), ...(date && { date }) };
  return {
    text: [heading(1, title), lines.join('; '), body, finishLine(attached.join(' '))].filter(Boolean).join('\n\n'),
    ...(title && { title }),
    ...(Object.keys(metadata).length > 0 && { metadata }),
  };
}

async function parse(bytes: Buffer): Promise<Email> {
  // Each part names its own encoding, so the bytes stay as they are unless an editor saved the whole file anew.
  const isResaved = /^(?:efbbbf|fffe|feff)/.test(bytes.toString('hex', 0, 3)) || !bytes.includes('\n');
  const email = await PostalMime.parse(isResaved ? decodeText(bytes) : bytes).catch((error: unknown) => {
    throw unreadable(`the message is corrupt (${messageOf(error)})`, error);
  });
  if (!['from', 'to', 'subject', 'date', 'content-type'].some((name) => headerOf(email, name))) {
    throw unreadable('the file is not an e-mail message: it does not begin with headers such as From and Subject');
  }
  if (/^(?:multipart\/encrypted|application\/(?:x-)?pkcs7-mime)/i.test(headerOf(email, 'content-type'))) {
    throw unreadable('the message is encrypted, or sealed with its signature; save it as text from your mail program');
  }
  return email;
}

function headerOf({ headers }: Email, name: string): string {
  return headers.find(({ key }) => key === name)?.value ?? '';
}

function namesOf(addresses: readonly Address[]): string {
  const people = addresses.flatMap((entry) => entry.group ?? [entry]);
  return people.map(({ name, address }) => (name && address ? `${name} (${address})` : name || address)).join(', ');
}
