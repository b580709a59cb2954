import type { Readable, Writable } from 'node:stream';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import split from 'split2';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';
import { isJsonObject } from '../../contract/json.ts';
import { GATE_LIMITS, TRANSPORT_LIMITS } from '../../contract/limits.ts';
import { parseStrictJson } from '../../formats/strict-json.ts';

function check(message: Buffer): void {
  if (message.length > GATE_LIMITS.bodyBytes) {
    const advice = `The message is over ${GATE_LIMITS.bodyBytes} bytes. Send less at once.`;
    throw new SallyportError('too_large', advice);
  }
  parseStrictJson(message, 'The message');
}

function idIn(message: Buffer): string | number | undefined {
  try {
    const parsed: unknown = JSON.parse(message.toString());
    const id = isJsonObject(parsed) && parsed.id;
    return typeof id === 'string' || typeof id === 'number' ? id : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The SDK's stdio, taking only what HTTP would. By itself it would round a long integer, mend bad
 * bytes and pick one of two equal keys, and a card would then show what nobody had asked for.
 */
export function strictStdio(input: Readable, output: Writable) {
  function passOrRefuse(line: string): Buffer | undefined {
    if (line.trim() === '') return undefined;
    const message = Buffer.from(`${line}\n`, 'latin1');
    try {
      check(message);
      return message;
    } catch (cause) {
      const error = { code: ProtocolErrorCode.ParseError, message: toErrorBody(cause).message };
      // This fails only once the client has gone.
      transport.send({ jsonrpc: '2.0', id: idIn(message), error }).catch(() => undefined);
      return undefined;
    }
  }
  // As Latin-1, every byte reaches the check as it was sent.
  const messages = input
    .setEncoding('latin1')
    .pipe(split(passOrRefuse, { maxLength: TRANSPORT_LIMITS.attachLineChars }));
  const transport = new StdioServerTransport(messages, output);
  return { transport, messages };
}
