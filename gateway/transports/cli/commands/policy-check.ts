import { readNamedFile } from '../../../app/policy-files.ts';
import { checkFiles, type TextFile } from '../../../app/policy-tools.ts';
import { SallyportError } from '../../../contract/errors.ts';
import { PRESETS, type Policy, type Preset } from '../../../contract/policy.ts';
import { checkText } from '../check-text.ts';
import { answer, EXIT } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { withSignIn } from '../sign-in.ts';

interface Options extends GlobalOptions {
  preset?: Preset;
  policy?: string;
  world?: string[];
  depth?: number;
  replay?: boolean;
}

async function startingPoint(options: Options): Promise<{ policy: Policy; worlds: TextFile[] }> {
  const { user, preset } = options;
  if (user && preset)
    throw new SallyportError('invalid_input', 'Give --user or --preset, not both.');
  // Never a default, or a forgotten --user would pass for a check of the workspace's own policy.
  if (!user && !preset && (!options.policy || options.home)) {
    const choices = "--user NAME for the workspace's, or --preset or --policy without one";
    throw new SallyportError('invalid_input', `Say which policy to check: ${choices}.`);
  }
  if (!user) return { policy: PRESETS[preset ?? 'solo'], worlds: [] };
  return withSignIn(options, async ({ client }) => {
    const { policy } = await client.call('policy.get', {});
    const { selfApproval } = await client.call('workspace.status', {});
    const { world: text } = await client.call('policy.get_world', {});
    return { policy: { ...policy, selfApproval }, worlds: [{ name: 'the kept world', text }] };
  });
}

export async function run(options: Options): Promise<number> {
  const { depth, replay } = options;
  const changes = options.policy === undefined ? undefined : await readNamedFile(options.policy);
  const given = options.world && (await Promise.all(options.world.map(readNamedFile)));
  const { policy, worlds } = await startingPoint(options);
  const report = await checkFiles({ policy, changes, worlds: given ?? worlds, depth, replay });
  answer(options, report, () => checkText(report));
  return report.result === 'holds' || report.result === 'holds_to_depth' ? EXIT.done : EXIT.failed;
}
