import { readFile, stat } from 'node:fs/promises';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';
import type { WriteHandler } from '../../contract/handlers.ts';
import { CONNECTOR_LIMITS } from '../../contract/limits.ts';
import type { Launch } from '../../contract/operations/connectors.ts';
import type { ExtensionManifest } from '../../contract/operations/extensions.ts';
import { describeRule } from '../../formats/describe-rule.ts';
import { digestOf } from '../../formats/digest.ts';
import { fingerprintOf } from '../../formats/keys.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { checkRules } from '../../kernel/policy/policy-handlers.ts';
import { added, describeLaunch } from '../describe-launch.ts';
import type { Registry } from '../registry.ts';
import type { Sandbox } from '../sandbox.ts';
import { filesOf, signedHeader, splitBundle, type Header } from './bundle.ts';
import type { Installed } from './installed.ts';

interface Input {
  path: string;
  folders: Record<string, string>;
}
type Bundle = ReturnType<typeof splitBundle> & { signed: Header };

export interface ExtensionParts {
  kernel: Kernel;
  installed: Installed;
  registry: Registry;
  sandbox: Sandbox;
}

async function bytesOf(file: string): Promise<Buffer> {
  try {
    const found = await stat(file);
    if (found.isFile() && found.size <= 2 * CONNECTOR_LIMITS.bundleBytes)
      return await readFile(file);
    throw new Error('it is not a file of the size of a bundle');
  } catch (cause) {
    const message = `Cannot read ${file}: ${toErrorBody(cause).message}.`;
    throw new SallyportError('unreadable_file', message, { cause });
  }
}

export function installHandler({
  kernel,
  installed,
  registry,
  sandbox,
}: ExtensionParts): WriteHandler<Input, Record<string, never>, Bundle> {
  const insert = kernel.ledger.db.prepare('INSERT INTO extensions VALUES (?, ?, ?, ?, 0, ?)');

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
    return {
      command: server.command.map((word) =>
        word.replace(/\{([^{}]+)\}/g, (whole, name: string) => real.get(name) ?? whole),
      ),
      readable: those('read'),
      writable: those('write'),
      timeoutSeconds: server.timeoutSeconds,
      bundled: true,
    };
  }

  /** A rule may be for a tool that is yet to be reviewed, so this only warns. */
  function idleRules({ rules }: ExtensionManifest): string[] {
    return rules.flatMap((rule) => {
      try {
        checkRules({ catalog: kernel.catalog.get() }, [rule]);
        return [];
      } catch (error) {
        return toErrorBody(error).message;
      }
    });
  }

  return {
    async prepare({ path }) {
      const { line, contents } = splitBundle(await bytesOf(path));
      const signed = signedHeader(line);
      // A stranger's files are never unpacked.
      publisherOf(signed);
      await filesOf(signed, contents);
      return { line, contents, signed };
    },
    state: () => null,
    preview({ folders }, { signed }) {
      const { manifest } = signed;
      const { name, version, description, rules } = manifest;
      if (installed.find(name)) {
        throw new SallyportError('conflict', `${name} is already installed. Remove it first.`);
      }
      const launch = launchOf(manifest, folders);
      if (launch) registry.checkIsFree(name);
      const { diff = [], warnings = [] } = launch ? describeLaunch(launch) : {};
      return {
        description: `Install the extension ${name}.`,
        diff: [
          added('Publisher', publisherOf(signed).name),
          added('Version', version),
          added('In its own words', description),
          added('Bundle', digestOf(signed)),
          ...diff,
          ...rules.map((rule) => added(`Rule "${rule.name}"`, describeRule(rule))),
        ],
        warnings: [...warnings, ...idleRules(manifest)],
      };
    },
    apply({ folders }, { actor, actionId }, { line, contents, signed }) {
      const { manifest } = signed;
      const publisher = publisherOf(signed);
      const by = { actor, action: actionId };
      insert.run(manifest.name, publisher.name, publisher.publicKey, line, contents);
      installed.changed();
      kernel.log.append({
        event: { type: 'extension.installed', bundle: digestOf(signed), key: publisher.publicKey },
        ...by,
        names: { extension: manifest.name, manifest },
      });
      const launch = launchOf(manifest, folders);
      if (launch) registry.add(manifest.name, launch, by);
      return {};
    },
  };
}
