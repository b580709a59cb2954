import { SallyportError } from '../../contract/errors.ts';
import type { WriteHandler } from '../../contract/handlers.ts';
import type { Launch } from '../../contract/operations/connectors.ts';
import type { ExtensionManifest } from '../../contract/operations/extensions.ts';
import { digestOf } from '../../formats/digest.ts';
import { fingerprintOf } from '../../formats/keys.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { added, describeLaunch } from '../describe-launch.ts';
import type { Registry } from '../registry.ts';
import type { Sandbox } from '../sandbox.ts';
import { filesOf, readBundle, type Header } from './bundle.ts';
import { describeAssistant, describeRetriever, describeRules } from './describe-manifest.ts';
import type { Installed } from './installed.ts';

interface Input {
  path: string;
  folders: Record<string, string>;
  kbs: string[];
}
type Bundle = Awaited<ReturnType<typeof readBundle>>;

export interface ExtensionParts {
  kernel: Kernel;
  installed: Installed;
  registry: Registry;
  sandbox: Sandbox;
  checkKbExists: (kb: string) => Promise<unknown>;
}

export function installHandler({
  kernel,
  installed,
  registry,
  sandbox,
  checkKbExists,
}: ExtensionParts): WriteHandler<Input, Record<string, never>, Bundle> {
  const insert = kernel.ledger.db.prepare('INSERT INTO extensions VALUES (?, ?, ?, ?, ?, 0, ?)');

  function publisherOf({ publisher }: Header) {
    const found = installed.publishers().find(({ publicKey }) => publicKey === publisher);
    if (found) return found;
    const message = `Its key, ${fingerprintOf(publisher)}, is not trusted. See publisher.trust.`;
    throw new SallyportError('denied', message);
  }

  function launchOf({ server }: ExtensionManifest, folders: Input['folders']): Launch | undefined {
    const asked = Object.keys(server?.folders ?? {}).sort();
    if (asked.join() !== Object.keys(folders).sort().join()) {
      const message = `Give a path for each folder that it asks for, and no other: ${asked.join(', ') || 'none'}.`;
      throw new SallyportError('invalid_input', message);
    }
    if (!server) return undefined;
    const real = new Map(
      Object.entries(folders).map(([name, at]) => [name, sandbox.grantable(at)]),
    );
    const those = (access: string) =>
      asked.flatMap((name) => (server.folders[name] === access ? (real.get(name) ?? []) : []));
    const grants = { readable: those('read'), writable: those('write') };
    sandbox.checkGrants(grants);
    return {
      command: server.command.map((word) =>
        word.replace(/\{([^{}]+)\}/g, (whole, name: string) => real.get(name) ?? whole),
      ),
      ...grants,
      timeoutSeconds: server.timeoutSeconds,
      bundled: true,
    };
  }

  async function checkKbs({ retriever }: ExtensionManifest, kbs: string[]): Promise<void> {
    if (!retriever !== (kbs.length === 0)) {
      const message = retriever
        ? 'It has a retriever. Give "kbs", the knowledgebases whose documents that may rank.'
        : 'It has no retriever, so give no "kbs".';
      throw new SallyportError('invalid_input', message);
    }
    await Promise.all(kbs.map(checkKbExists));
  }

  return {
    async prepare({ path, kbs }) {
      const bundle = await readBundle(path);
      // A stranger's files are never unpacked.
      publisherOf(bundle.signed);
      await filesOf(bundle.signed, bundle.contents);
      await checkKbs(bundle.signed.manifest, kbs);
      return bundle;
    },
    state: () => null,
    preview({ folders, kbs }, { signed }) {
      const { manifest } = signed;
      const { name, version, description } = manifest;
      if (installed.find(name)) {
        throw new SallyportError('conflict', `${name} is already installed. Remove it first.`);
      }
      const launch = launchOf(manifest, folders);
      if (launch) registry.checkIsFree(name);
      const parts = [
        launch && describeLaunch(launch),
        describeRetriever(manifest, kbs),
        describeAssistant(manifest),
        describeRules(manifest, kernel.catalog.get()),
      ];
      return {
        description: `Install the extension ${name}.`,
        diff: [
          added('Publisher', publisherOf(signed).name),
          added('Version', version),
          added('In its own words', description),
          added('Bundle', digestOf(signed)),
          ...parts.flatMap((part) => part?.diff ?? []),
        ],
        warnings: parts.flatMap((part) => part?.warnings ?? []),
      };
    },
    apply({ folders, kbs }, { actor, actionId }, { line, contents, signed }) {
      const { manifest } = signed;
      const publisher = publisherOf(signed);
      const by = { actor, action: actionId };
      insert.run(
        manifest.name,
        publisher.name,
        publisher.publicKey,
        line,
        JSON.stringify(kbs),
        contents,
      );
      installed.changed();
      kernel.log.append({
        event: { type: 'extension.installed', bundle: digestOf(signed), key: publisher.publicKey },
        ...by,
        names: { extension: manifest.name, manifest, kbs },
      });
      const launch = launchOf(manifest, folders);
      if (launch) registry.add(manifest.name, launch, by);
      return {};
    },
  };
}
