import fs from 'node:fs';
import path from 'node:path';
import packageJson from '../../package.json' with { type: 'json' };

/** As Vite lists the packages that it bundles. */
export interface Component {
  name: string;
  version: string;
  identifier?: string;
  text?: string;
}

const PACKAGE_FILE = /(^|\/)node_modules\/(@[^/]+\/)?[^/]+\/package\.json$/;

function readJson<Value>(file: string): Value {
  return JSON.parse(fs.readFileSync(file, 'utf8')) as Value;
}

function installedPackage(packageFile: string): Component {
  const folder = path.dirname(packageFile);
  const { name, version, license } = readJson<Component & { license?: unknown }>(packageFile);
  const licenceFile = fs.readdirSync(folder).find((file) => /^(licen[cs]e|copying)/i.test(file));
  return {
    name,
    version,
    identifier: typeof license === 'string' ? license : undefined,
    text: licenceFile && fs.readFileSync(path.join(folder, licenceFile), 'utf8'),
  };
}

/** Every package that is really in the packaged app, whether as files or inside a bundle. */
export function componentsIn(appFolder: string): Component[] {
  const files = fs.readdirSync(appFolder, { recursive: true, encoding: 'utf8' });
  const found = files.flatMap((file) => {
    if (PACKAGE_FILE.test(file)) return [installedPackage(path.join(appFolder, file))];
    return /^out\/\w+\/licences\.json$/.test(file)
      ? readJson<Component[]>(path.join(appFolder, file))
      : [];
  });
  const distinct = new Map(found.map((each) => [`${each.name}@${each.version}`, each]));
  return [...distinct.values()].sort((first, second) => first.name.localeCompare(second.name));
}

/** CycloneDX 1.6. */
export function billOfMaterials(components: Component[]): object {
  const { name, version } = packageJson;
  return {
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    version: 1,
    metadata: { component: { type: 'application', name, version } },
    components: components.map(({ name, version, identifier }) => ({
      type: 'library',
      name,
      version,
      purl: `pkg:npm/${name.replace('@', '%40')}@${version}`,
      ...(identifier && { licenses: [{ license: { name: identifier } }] }),
    })),
  };
}

export function licenceTexts(components: Component[]): string {
  const entries = components.map(({ name, version, identifier, text }) => {
    const heading = `${name} ${version} (${identifier ?? 'see its text'})`;
    return `${heading}\n\n${text?.trim() ?? 'The package holds no licence text of its own.'}\n`;
  });
  return entries.join(`\n${'-'.repeat(80)}\n\n`);
}
