const PLEASANTRIES = [
  {
    said: "(?:many )?thanks(?: a lot| a bunch| so much| very much| again)?|thank you(?: (?:so|very) much| again)?|thx|ty|cheers|(?:much |i )?appreciated?(?: it)?|danke|merci|gracias|that(?:'s| is| was) (?:very |really )?helpful|(?:that|this) help(?:s|ed)(?: a lot)?",
    reply: "You're welcome.",
  },
  {
    said: "(?:good ?)?bye|see you(?: later)?|good night|have a (?:good|great|nice) (?:day|one)|that(?:'s| is) all",
    reply: 'Goodbye.',
  },
  {
    said: '(?:hi|hello|hey)(?: there)?|good (?:morning|afternoon|evening)|how are you(?: doing| today)?',
    reply: 'Hello. What would you like to know?',
  },
  {
    said: 'ok(?:ay)?|oh|ah|great|perfect|cool|nice|awesome|excellent|alright|all right|got it|i see|understood|(?:that )?makes sense|sounds good|never ?mind|no thanks|for (?:the|your|that) (?:help|answer|info|information)',
    reply: 'Ask whenever you have a question.',
  },
].map(({ said, reply }) => ({ pattern: new RegExp(String.raw`\b(?:${said})\b`, 'g'), reply }));

/** A courteous reply when the message is only thanks, a greeting or the like. Otherwise undefined. */
export function smallTalkReply(message: string): string | undefined {
  if (message.length > 120) return undefined;
  const text = message.toLowerCase().replaceAll('’', "'");
  const rest = PLEASANTRIES.toReversed().reduce((left, { pattern }) => left.replace(pattern, ''), text);
  if (/[\p{L}\p{N}]/u.test(rest)) return undefined;
  return PLEASANTRIES.find(({ pattern }) => text.search(pattern) >= 0)?.reply;
}
