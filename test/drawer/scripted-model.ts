// Stands where the model process does, for tests of the host. Each message is a script to run.
import { readdirSync } from 'node:fs';
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify(message));
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const receive = async () => JSON.parse((await lines.next()).value ?? process.exit());
const say = (value) => send({ type: 'text', text: JSON.stringify(value) });

const ACTS = {
  async call(turn, operation, input, key = turn.key) {
    send({ type: 'submit', key, step: { operation, input } });
    await receive();
  },
  echo: ({ key, ...turn }) => say({ ...turn, hasKey: key.length > 0 }),
  send: (_, message) => send(message),
  exit: () => process.exit(3),
  kill: () => process.kill(process.pid, 'SIGKILL'),
  babble: () => console.log('not a message'),
  flood: () => new Promise(() => process.stdout.write('x'.repeat(2_000_000))),
  hang: () => new Promise(() => setInterval(() => say('still here'), 50)),
  async look(_, folder, url) {
    const reached = await fetch(url).then(
      () => true,
      () => false,
    );
    say({ env: Object.keys(process.env), files: readdirSync(folder), reached });
  },
};

if (JSON.parse(process.argv[2]).task === 'inspect') {
  send({ type: 'facts', facts: { architecture: 'script', contextTokens: 4096, memoryBytes: 1 } });
} else {
  for (;;) {
    const turn = await receive();
    if (turn.type === 'extract') {
      if (turn.text.includes('slowly')) await new Promise((resolve) => setTimeout(resolve, 700));
      // A property's description is the pattern of its value, or else a value made up.
      const find = ({ description }) => new RegExp(description).exec(turn.text)?.[0] ?? description;
      send({
        type: 'done',
        values: turn.properties.map(find),
        promptTokens: 1,
        generatedTokens: 1,
      });
    }
    if (turn.type !== 'turn') continue;
    const script = turn.cause.message ? JSON.parse(turn.cause.message) : [['echo']];
    for (const [act, ...operands] of script) await ACTS[act](turn, ...operands);
    send({ type: 'done', promptTokens: 10, generatedTokens: 2 });
  }
}
