import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { onTestFinished, test } from 'vitest';
import { openPrepared } from './support/prepared.ts';
import { expect } from './support/window.ts';

/** Listeners of this test's own, which count whatever reaches them. */
async function listen() {
  const contacts = { tcp: 0, udp: 0 };
  const tcp = createServer((_, response) => response.end()).on('connection', () => contacts.tcp++);
  const udp = createSocket('udp4').on('message', () => contacts.udp++);
  await Promise.all([
    once(tcp.listen(0, '127.0.0.1'), 'listening'),
    once(udp.bind(0, '127.0.0.1'), 'listening'),
  ]);
  onTestFinished(() => {
    tcp.close().closeAllConnections();
    udp.close();
  });
  return {
    contacts,
    tcp: `127.0.0.1:${tcp.address().port}`,
    udp: `127.0.0.1:${udp.address().port}`,
  };
}

test('the page has no Node, no token, no permission and no way to the network', async () => {
  const { w, workspace } = await openPrepared({ sample: false });
  const { contacts, tcp, udp } = await listen();
  const url = `http://${tcp}/`;

  expect(
    await w.native.evaluate(({ webContents }) => webContents.getLastWebPreferences()),
  ).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
  });
  expect(
    await w.native.evaluate(({ webContents }) => webContents.session.getSpellCheckerLanguages()),
  ).toEqual([]);
  expect(
    await w.page.evaluate(() => [typeof require, typeof process, Object.keys(sallyport)]),
  ).toEqual(['undefined', 'undefined', ['request', 'subscribe', 'pathOf']]);
  const ask = (name, input) =>
    w.page.evaluate(([name, input]) => sallyport.request(name, input), [name, input]);
  expect(await ask('state', {})).toEqual({
    value: { home: workspace.home, phase: 'signed_in', user: 'admin' },
  });
  expect((await ask('constructor', {})).error.code).toBe('not_found');
  expect((await ask('submit', { proposal: 'kb.list' })).error.code).toBe('invalid_input');
  const inside = path.join(workspace.home, 'note.json');
  await w.answerFileDialog(inside);
  expect((await ask('save', { title: '', suggestedName: 'a', text: '' })).error.message).toContain(
    'workspace',
  );
  expect(existsSync(inside)).toBe(false);
  expect(w.problems).toEqual([]);

  const tried = await w.page.evaluate(
    async ({ url, tcp, udp }) => {
      document.head.append(
        Object.assign(document.createElement('script'), { text: 'window.ran = true' }),
      );
      document.head.append(
        Object.assign(document.createElement('link'), { rel: 'preconnect', href: url }),
      );
      new Image().src = url;
      const iceServers = [
        { urls: `stun:${udp}` },
        { urls: `turn:${tcp}?transport=tcp`, username: 'a', credential: 'b' },
      ];
      const peer = new RTCPeerConnection({ iceServers });
      peer.createDataChannel('test');
      await peer.setLocalDescription();
      const fetched = await fetch(url).then(
        () => true,
        () => false,
      );
      const permission = await Notification.requestPermission();
      const opened = open(url) !== null;
      location.href = url;
      await new Promise((resolve) => setTimeout(resolve, 1500));
      return { ran: 'ran' in window, fetched, permission, opened, at: location.href };
    },
    { url, tcp, udp },
  );
  expect(tried).toEqual({
    ran: false,
    fetched: false,
    permission: 'denied',
    opened: false,
    at: 'sallyport://app/',
  });
  // Chromium itself is closed too, with no content security policy in the way.
  expect(
    await w.app.evaluate(
      ({ net }, url) =>
        net.fetch(url).then(
          () => true,
          () => false,
        ),
      url,
    ),
  ).toBe(false);
  expect(contacts).toEqual({ tcp: 0, udp: 0 });
  await fetch(url);
  expect(contacts.tcp).toBe(1);
  w.problems.length = 0;

  const fromAnotherWindow = await w.app.evaluate(async ({ app, BrowserWindow }) => {
    const other = new BrowserWindow({
      show: false,
      webPreferences: { preload: `${app.getAppPath()}/out/preload/preload.cjs` },
    });
    await other.loadURL('sallyport://app/');
    return other.webContents.executeJavaScript("sallyport.request('state', {})");
  });
  expect(fromAnotherWindow.error.code).toBe('denied');
});
