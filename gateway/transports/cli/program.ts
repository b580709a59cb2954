import { Command, InvalidArgumentError, Option } from 'commander';
import packageJson from '../../../package.json' with { type: 'json' };
import { doctorCheck } from '../../contract/acceptance.ts';
import { ANALYSIS_LIMITS } from '../../contract/limits.ts';
import { FAMILIES } from '../../diagnostics/task.ts';

/** These work before or after the command. */
export interface GlobalOptions {
  home?: string;
  user?: string;
  passphraseFile?: string;
  json?: boolean;
}

/** A command's file exports `run(options, ...operands)`, which may resolve to the exit status. */
interface CommandModule {
  run(options: never, ...operands: string[]): Promise<number | void> | void;
}

/** Loads only the command that was asked for, so that the CLI starts quickly. */
function lazily(load: () => Promise<CommandModule>) {
  return async function (this: Command): Promise<void> {
    const command = await load();
    process.exitCode = (await command.run(this.optsWithGlobals<never>(), ...this.args)) ?? 0;
  };
}

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a number from 0 to 65535.');
}

function positive(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

function withTrustOptions(command: Command): Command {
  return command
    .option('--key <file>', "the workspace's public.pem")
    .option('--fingerprint <hex>', "or that key's fingerprint, if you have it on paper")
    .option('--accept-fork', 'accept the restores that the log declares');
}

function addEvidenceCommands(program: Command): void {
  withTrustOptions(program.command('verify'))
    .description('check exported evidence; needs no workspace')
    .argument(
      '<path>',
      "a register, a log export, a bundle, a doctor's report, or a folder of them",
    )
    .option('--hmac-key <file>', "the workspace's hmac.key, for a register")
    .option('--book <file>', 'your book of confirmed keys and witnessed checkpoints')
    .option('--timeline', 'also list the events')
    .option('--pdf <file>', 'also save the report as a PDF')
    .option('--integrity-only', "check a log's tree and signatures, and not its names or story")
    .action(lazily(() => import('./commands/verify.ts')));

  withTrustOptions(program.command('witness'))
    .description('verify a file, then keep its key and cosigned checkpoint in your book')
    .argument('<file>', 'a log export or a bundle; of a register, only the key is kept')
    .requiredOption('--book <file>', 'your book; it is made if it does not exist')
    .option('--label <name>', 'what you call this workstation')
    .action(lazily(() => import('./commands/witness.ts')));

  program
    .command('keys')
    .description("the workspace's keys")
    .command('export')
    .description('write public.pem, for an auditor')
    .requiredOption('--out <dir>', 'the folder to write to')
    .option('--hmac', 'also write the secret hmac.key')
    .action(lazily(() => import('./commands/keys-export.ts')));

  program
    .command('register')
    .description('exposure registers')
    .command('export')
    .description("write a session's signed register")
    .argument('<session>')
    .requiredOption('--out <file>', 'the file to write')
    .option('--manifests', 'attach the cards')
    .option('--passages', 'attach the document passages that were released')
    .action(lazily(() => import('./commands/register-export.ts')));
}

function upTo(most: number) {
  return (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a number from 1 to ${most}.`);
  };
}

function addPolicyCommands(program: Command): void {
  const policy = program.command('policy').description('check a policy before trusting it');

  policy
    .command('check')
    .description('search for calls by which an agent could break an invariant with no person')
    .addOption(new Option('--preset <name>', 'start from a preset').choices(['solo', 'strict']))
    .option('--policy <file>', 'changes to try, in YAML or JSON, as policy.set takes them')
    .option('--world <files...>', 'other systems, tools and invariants, in YAML or JSON')
    .option('--depth <steps>', 'the longest sequence to try', upTo(ANALYSIS_LIMITS.depth))
    .option('--replay', 'try each trace on a real gate, in a scratch workspace')
    .action(lazily(() => import('./commands/policy-check.ts')));

  policy
    .command('draft')
    .description('draft an allow list of only what agents have really done')
    .option('--days <number>', 'how far back to look (default: 30)', upTo(36_500))
    .option('--out <file>', 'write it to a new file')
    .action(lazily(() => import('./commands/policy-draft.ts')));

  const kinds = ['workflows', 'github-scopes', 'slack-scopes', 'mcp'];
  policy
    .command('import')
    .description('turn local files into a world for policy check')
    .addArgument(policy.createArgument('<kind>').choices(kinds))
    .argument('<files...>', 'files, or folders of them')
    .option('--system <name>', 'what to call the system in the world')
    .option('--out <file>', 'write it to a new file')
    .action(lazily(() => import('./commands/policy-import.ts')));
}

export function createProgram(): Command {
  const program = new Command('sallyport')
    .description(packageJson.description)
    .version(packageJson.version)
    .option('--home <dir>', 'the workspace (default: SALLYPORT_HOME, or your own)')
    .option('--user <name>', 'who is signing in')
    .option('--passphrase-file <file>', 'read the passphrase from a file, or with - from stdin')
    .option('--json', 'print one JSON value on stdout')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  program
    .command('init')
    .description('make a workspace and its first admin')
    .requiredOption('--admin <name>', 'the first admin')
    .addOption(
      new Option('--preset <name>', 'strict turns self-approval off')
        .choices(['solo', 'strict'])
        .default('solo'),
    )
    .addOption(
      new Option('--profile <file>', "start from a fleet's signed profile").conflicts('preset'),
    )
    .option('--profile-key <file>', "the public key of the profile's signer")
    .option('--profile-fingerprint <hex>', "or that key's fingerprint")
    .option('--approver <name>', 'also enrol a second person who can approve')
    .option('--approver-passphrase-file <file>', "read that person's passphrase from a file")
    .action(lazily(() => import('./commands/init.ts')));

  program
    .command('serve')
    .description('run the gateway with no window, on 127.0.0.1')
    .option('--port <number>', 'the port; 0 picks a free one', port, 0)
    .action(lazily(() => import('./commands/serve.ts')));

  program
    .command('call')
    .description('submit one operation and print the action')
    .argument('<operation>', 'such as source.list; `sallyport operations` lists them')
    .addOption(new Option('--input <json>', 'its input').conflicts('inputFile'))
    .option('--input-file <file>', 'read its input from a file, or with - from stdin')
    .option('--yes', 'also approve it, where policy allows, and wait')
    .option('--dry-run', 'show what it would do, and change nothing')
    .option('--reason <text>', 'why, for the card')
    .option('--idempotency-key <key>', 'a repeat with the same key returns the first action')
    .action(lazily(() => import('./commands/call.ts')));

  program
    .command('operations')
    .description('list the operations, or show the input of one')
    .argument('[operation]')
    .action(lazily(() => import('./commands/operations.ts')));

  program
    .command('ask')
    .description('one turn with the local model, streamed')
    .argument('<kb>', 'the knowledgebase')
    .argument('<text>', 'what to ask')
    .option('--conversation <id>', 'continue an earlier conversation')
    .option('--model <name>', 'a model in the registry (default: the default one)')
    .option('--mode <name>', 'explore, model (the default), monitor or extract')
    .option('--assistant <name>', 'a published assistant')
    .action(lazily(() => import('./commands/ask.ts')));

  program
    .command('demo')
    .description('the whole main job in the terminal, in a scratch workspace')
    .option('--model <file>', 'a GGUF file (default: the starter model)')
    .action(lazily(() => import('./commands/demo.ts')));

  program
    .command('eval')
    .description('score a model on 64 tasks, in a scratch workspace')
    .option('--model <file>', 'a GGUF file (default: the starter model)')
    .addOption(new Option('--set <name>', 'only one half').choices(['library', 'harbour']))
    .addOption(new Option('--family <name>', 'only one kind of task').choices(FAMILIES))
    .option('--out <file>', 'also write one JSON line for each task')
    .action(lazily(() => import('./commands/eval.ts')));

  program
    .command('doctor')
    .description('test this machine, and write a signed acceptance report')
    .option('--out <file>', 'the new file to write (default: named by the time, in this folder)')
    .option('--publisher-key <file>', 'also check who signed the installed files')
    .option('--model <file>', "a GGUF file (default: the workspace's default model)")
    .addOption(new Option('--only <checks...>', 'run only these').choices(doctorCheck.options))
    .option('--gate-ms <n>', 'the most for 95% of audited reads (default: 100)', positive)
    .option(
      '--request-seconds <n>',
      "the most for the model's median request (default: 60)",
      positive,
    )
    .option(
      '--tasks-met <n>',
      'the fewest of five tasks that the model must meet (default: 3)',
      positive,
    )
    .action(lazily(() => import('./commands/doctor.ts')));

  program
    .command('recover')
    .description('with the recovery code: reset a passphrase, or enrol the missing approver')
    .addArgument(program.createArgument('<what>').choices(['passphrase', 'approver']))
    .argument('<name>', 'the user, whose new passphrase is asked for')
    .option('--code-file <file>', 'read the recovery code from a file')
    .action(lazily(() => import('./commands/recover.ts')));

  program
    .command('restore')
    .description('put a backup in place of the workspace; it starts stopped')
    .argument('<backup>', 'a folder made by workspace.backup')
    .action(lazily(() => import('./commands/restore.ts')));

  program
    .command('mcp')
    .description('MCP on stdio for the running gateway, with the key in SALLYPORT_KEY')
    .action(lazily(() => import('./commands/mcp.ts')));

  addEvidenceCommands(program);

  program
    .command('release')
    .description('check a release before installing it')
    .command('verify')
    .description("check a release's files against its signed manifest")
    .argument('<folder>', 'the folder that holds SHA256SUMS')
    .requiredOption('--key <file>', "the publisher's public key")
    .action(lazily(() => import('./commands/release-verify.ts')));

  program
    .command('profile')
    .description('make a profile for a fleet')
    .command('sign')
    .description('sign a policy and a list of people, for init --profile; needs no workspace')
    .argument('<source>', 'a YAML or JSON file with name, policy and people')
    .requiredOption('--key <file>', 'your Ed25519 private key')
    .requiredOption('--out <file>', 'the new file to write')
    .option('--model <files...>', 'allow only these GGUF files, by their hashes')
    .action(lazily(() => import('./commands/profile-sign.ts')));

  program
    .command('extension')
    .description('make an extension bundle')
    .command('pack')
    .description('sign a folder that holds an extension.json; needs no workspace')
    .argument('<folder>', "the extension's files")
    .requiredOption('--key <file>', "the publisher's Ed25519 private key")
    .option('--out <file>', 'where to save the bundle (default: NAME.sallyext)')
    .action(lazily(() => import('./commands/extension-pack.ts')));

  addPolicyCommands(program);
  return program;
}
