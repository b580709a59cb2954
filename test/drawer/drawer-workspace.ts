import { cacheFolder, starterModelPath } from '../../gateway/drawer/starter-model-path.ts';
import { openTestWorkspace } from '../support/workspace.ts';

export const STARTER = starterModelPath(process.env);
export const ENV = { PATH: process.env.PATH, SALLYPORT_CACHE: cacheFolder(process.env) };

export const SHOP = {
  'Customers.csv':
    'CustomerID,CompanyName,ContactName,City,Country\n1,Alder & Co,Ida Holm,Oslo,Norway\n2,Birch Ltd,Omar Reyes,Leeds,UK\n3,Cedar AS,Lena Voss,Bergen,Norway\n',
  'Suppliers.csv': 'SupplierID,CompanyName,Country\n1,Dune SA,France\n',
  'Orders.csv': 'OrderID,CustomerID,Freight\n701,1,12.5\n702,1,30\n703,3,7.25\n704,2,50\n',
};

/** A conversation, with the entries of each turn as they are streamed. */
export async function converse(workspace, kb, more = {}, person = workspace) {
  const opened = await person.run('drawer.open', { kb, ...more });
  const ended = [];
  const waiting = [];
  let events = [];
  await workspace.gateway.subscribe(person.token, (notice) => {
    if (notice.type !== 'drawer' || notice.session !== opened.session) return;
    const { event } = notice;
    events.push(event);
    drawer.onEvent?.(event);
    if (event.type !== 'turn_ended') return;
    const of = (type) => events.filter((one) => one.type === type);
    const turn = { ...event, events, calls: of('call'), reply: of('reply')[0]?.text };
    events = [];
    if (waiting.length > 0) waiting.shift()(turn);
    else ended.push(turn);
  });
  const drawer = {
    ...opened,
    nextTurn: async () => ended.shift() ?? new Promise((resolve) => waiting.push(resolve)),
    async ask(text, options = {}) {
      await person.run('drawer.ask', { session: opened.session, text, ...options });
      return drawer.nextTurn();
    },
  };
  return drawer;
}

export async function addKb(workspace, kb, files = SHOP) {
  const paths = Object.entries(files).map(([name, text]) => workspace.file(`${kb}/${name}`, text));
  await workspace.run('kb.create', { name: kb });
  await workspace.run('source.import', { kb, path: paths[0].replace(/[^/]+$/, '') });
}

export async function openWithStarter(options = {}) {
  const workspace = await openTestWorkspace({ env: ENV, ...options });
  await workspace.run('model.add', { path: STARTER });
  await workspace.run('agent.enable');
  return workspace;
}
