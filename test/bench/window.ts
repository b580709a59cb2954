import { connect } from '../../gateway/transports/connect.ts';
import { converse, openWithStarter } from '../drawer/drawer-workspace.ts';
import { openWindow } from '../e2e/support/window.ts';
import { ADMIN } from '../support/workspace.ts';
import type { BenchRow } from './run.ts';
import { compareLaunches } from './window/launch.ts';
import { longestStallMs, scrollAbout, scrollToRow } from './window/scroll.ts';

const ROWS = 1_000_000;
const EVENTS = 100_000;
const CARDS = 1000;
const LAUNCH_FACTOR = 1.5;
const LONGEST_TASK_MS = 100;
const kb = 'Bench';

async function inBatches(count: number, size: number, work: (index: number) => Promise<unknown>) {
  for (let start = 0; start < count; start += size) {
    await Promise.all(Array.from({ length: size }, (_, offset) => work(start + offset)));
  }
}

async function fill(workspace) {
  const lines = Array.from(
    { length: ROWS },
    (_, id) => `${id},Harbour ${id % 97},Vessel ${id % 613},${id % 400},${(id % 9000) / 4},true`,
  );
  const path = workspace.file(
    'Crossings.csv',
    `ID,Harbour,Vessel,Passengers,Fare,OnTime\n${lines.join('\n')}`,
  );
  await workspace.run('kb.create', { name: kb });
  await workspace.run('source.import', { kb, path });

  const agent = await workspace.agent(kb);
  await inBatches(EVENTS, 250, () => agent.call('session.current'));
  await inBatches(CARDS, 20, async (index) => {
    const changes = [
      { kind: 'rename_property', type: 'Crossings', property: 'Fare', to: `Fare ${index}` },
    ];
    await agent.settled(await agent.call('ontology.correct', { kb, changes }));
  });
}

/** Keeps the model at work until the function that it returns is called. */
async function keepGenerating(workspace) {
  const drawer = await converse(workspace, kb);
  await drawer.ask('Hello. What can you do?');
  let wanted = true;
  const turns = (async () => {
    while (wanted) {
      const { outcome, error } = await drawer.ask('Explain at length what a ferry is.');
      if (outcome === 'failed') throw new Error(error.message);
    }
  })();
  return async () => {
    wanted = false;
    await workspace.run('drawer.stop', { session: drawer.session });
    await turns;
  };
}

async function scrollRows(w, suffix: string): Promise<BenchRow[]> {
  const lists = [
    ['1,000,000 rows', 'Knowledge', w.page.getByRole('grid')],
    ['100,000 audit events', 'Audit log', w.page.getByRole('listbox', { name: 'Events' }), EVENTS],
    ['1,000 waiting cards', 'Inbox', w.page.getByRole('listbox', { name: 'Waiting cards' })],
  ];
  const rows = [];
  for (const [name, screen, locator, length] of lists) {
    await w.goTo(screen);
    // Found once, because Playwright's own search for it runs in the page.
    const list = await locator.elementHandle();
    const ours = await longestStallMs(w.page, async () => {
      if (length) await scrollToRow(list, length);
      await scrollAbout(w.page, list);
    });
    const target = `no task over ${LONGEST_TASK_MS} ms`;
    rows.push({
      name: `scroll ${name}${suffix}`,
      ours,
      peer: null,
      unit: 'ms',
      ratio: null,
      target,
      met: ours <= LONGEST_TASK_MS,
    });
  }
  return rows;
}

export async function run(): Promise<BenchRow[]> {
  const workspace = await openWithStarter();
  let w;
  try {
    await fill(workspace);
    await workspace.gateway.close();
    const { ours, peer } = await compareLaunches(workspace.folder);
    const target = `within ${LAUNCH_FACTOR}x a blank Electron app`;
    const launch = {
      name: 'launch to a usable window',
      ours,
      peer,
      unit: 'ms',
      ratio: peer / ours,
      target,
      met: ours <= peer * LAUNCH_FACTOR,
    };

    w = await openWindow(workspace.folder);
    await w.signIn(ADMIN);
    const quiet = await scrollRows(w, '');
    workspace.gateway = await connect(workspace.home, { share: false });
    workspace.token = (await workspace.gateway.login(ADMIN)).token;
    const stop = await keepGenerating(workspace);
    const busy = await scrollRows(w, ', while the model generates').finally(stop);
    return [launch, ...quiet, ...busy];
  } finally {
    await w?.close();
    await workspace.close();
  }
}
