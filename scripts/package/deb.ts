import fs from 'node:fs';
import path from 'node:path';
import { filesUnder } from '../../gateway/diagnostics/release-manifest.ts';
import packageJson from '../../package.json' with { type: 'json' };
import { runStep } from '../setup/child.js';

const DEPENDS = [
  // The window. GTK brings the rest of what it links.
  'libgtk-3-0',
  'libnss3',
  'libasound2t64 | libasound2',
  'libgbm1',
  'libudev1',
  // Node.
  'libatomic1',
  // The model engine and SQLite.
  'libc6 (>= 2.34)',
  'libstdc++6 (>= 12)',
  'bubblewrap',
];
const ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch;

function control(root: string, gpu?: string): string {
  const sizes = filesUnder(root).map((file) => fs.lstatSync(path.join(root, file)).size);
  // CUDA's libraries come from NVIDIA under several names, so the admin must see to them.
  const depends = gpu === 'vulkan' ? [...DEPENDS, 'libvulkan1'] : DEPENDS;
  return [
    `Package: ${packageJson.name}`,
    `Version: ${packageJson.version}`,
    `Architecture: ${ARCHITECTURE}`,
    `Maintainer: ${packageJson.productName}`,
    `Installed-Size: ${Math.ceil(sizes.reduce((sum, size) => sum + size) / 1024)}`,
    `Depends: ${depends.join(', ')}`,
    'Section: utils',
    'Priority: optional',
    `Description: ${packageJson.description}`,
    '',
  ].join('\n');
}

/** `root` holds the app as opt/sallyport. This adds the rest of the tree, and packs it. */
export async function makeDeb(root: string, target: string, gpu?: string): Promise<void> {
  function place(file: string): string {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    return path.join(root, file);
  }
  const beside = (name: string) => path.join(import.meta.dirname, name);

  fs.writeFileSync(place('DEBIAN/control'), control(root, gpu));
  fs.symlinkSync('/opt/sallyport/sallyport', place('usr/bin/sallyport'));
  fs.copyFileSync(beside('sallyport.desktop'), place('usr/share/applications/sallyport.desktop'));
  fs.copyFileSync(
    beside('sallyport.svg'),
    place('usr/share/icons/hicolor/scalable/apps/sallyport.svg'),
  );
  fs.copyFileSync(beside('apparmor-profile'), place('usr/share/sallyport/apparmor-profile'));
  for (const script of ['postinst', 'postrm']) {
    fs.copyFileSync(beside(script), place(`DEBIAN/${script}`));
    fs.chmodSync(place(`DEBIAN/${script}`), 0o755);
  }
  // A copy has the checkout's mode, which may let nobody else read it.
  await runStep('chmod', ['-R', 'go-w,a+rX', path.join(root, 'usr')]);
  // With this helper, Chromium's sandbox works even where users may not make namespaces.
  fs.chmodSync(place('opt/sallyport/chrome-sandbox'), 0o4755);
  await runStep('dpkg-deb', ['--root-owner-group', '-Zgzip', '-z6', '--build', root, target]);
}
