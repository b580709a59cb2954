import { z } from 'zod';
import { SallyportError } from '../contract/errors.ts';
import { CONNECTOR_LIMITS } from '../contract/limits.ts';
import { counted } from '../formats/wording.ts';

export const toolAnswer = z.object({
  content: z.array(z.unknown()).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});

const text = z.object({ text: z.string() });
const embedded = z.object({ resource: text });

/** Text alone, since nothing else can be redacted. What is left out is said to be. */
export function contentOf({ content, structuredContent }: z.infer<typeof toolAnswer>): string[] {
  const { outputParts, outputChars } = CONNECTOR_LIMITS;
  const parts = content ?? [];
  const texts = parts
    .slice(0, outputParts)
    .flatMap((part) => text.safeParse(part).data ?? embedded.safeParse(part).data?.resource ?? [])
    .map((part) => part.text);
  let omitted = parts.length - texts.length;
  if (texts.length === 0 && structuredContent !== undefined) {
    texts.push(JSON.stringify(structuredContent));
  }

  const kept: string[] = [];
  let room: number = outputChars;
  for (const whole of texts) {
    // Only the first is ever cut, and far beyond what an agent is shown, so redaction misses nothing.
    if (whole.length <= room) kept.push(whole);
    else if (kept.length === 0) kept.push(`${whole.slice(0, room)}… [cut by Sallyport]`);
    else omitted += 1;
    room -= whole.length;
  }
  if (omitted > 0) kept.push(`[${counted(omitted, 'part')} left out: not text, or too long]`);
  return kept.map((part) => part.toWellFormed());
}

/** The one error that may hold a server's words. The gate releases it as it does a result. */
export function toolError(words: string): SallyportError {
  const message = words.slice(0, CONNECTOR_LIMITS.errorChars).toWellFormed();
  return new SallyportError('tool_error', `The tool answered with an error: ${message}`);
}
