import { app, type Session, type WebContents } from 'electron';
import { APP_URL } from './app-scheme.ts';

const DEBUGGING_SWITCHES = ['remote-debugging-port', 'remote-debugging-pipe'];

/**
 * Remote debugging has no fuse, so a package refuses it here. Only a test build can have Node's
 * inspector open, because a release has that fuse off.
 */
export function refusedSwitch(): string | undefined {
  if (!app.isPackaged || process.getBuiltinModule('node:inspector').url()) return undefined;
  return DEBUGGING_SWITCHES.find((name) => app.commandLine.hasSwitch(name));
}

/** Closes each of Chromium's routes to the network. Must run before the app is ready. */
export function hardenApp(): void {
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.commandLine.appendSwitch('no-proxy-server');
  app.commandLine.appendSwitch('disable-background-networking');
  app.on('ready', () => app.configureHostResolver({ secureDnsMode: 'off' }));
  app.on('session-created', hardenSession);
  app.on('web-contents-created', (_, contents) => hardenContents(contents));
}

function hardenSession(session: Session) {
  // Switching the spellchecker off is not enough: it would still fetch its dictionaries.
  session.setSpellCheckerLanguages([]);
  session.setSpellCheckerEnabled(false);
  session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.setPermissionCheckHandler(() => false);
  session.setDevicePermissionHandler(() => false);
  session.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !url.startsWith(APP_URL) }),
  );
  session.on('will-download', (event) => event.preventDefault());
}

function hardenContents(contents: WebContents) {
  // With no proxy, this leaves WebRTC no UDP. Its TCP goes through the resolver rule above.
  contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  contents.on('will-frame-navigate', (event) => event.preventDefault());
  contents.on('will-attach-webview', (event) => event.preventDefault());
}
