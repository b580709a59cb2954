import type { DiffEntry } from '../contract/action.ts';
import type { Policy } from '../contract/policy.ts';
import { describeRule } from './describe-rule.ts';

const SETTING_NAMES: Record<Exclude<keyof Policy, 'rules'>, string> = {
  selfApproval: 'Self-approval',
  draftsNeedApproval: "An agent's drafts need approval",
  preApprovals: 'Pre-approvals',
  allowListFor: 'Allow list applies to',
  intakeFolders: 'Intake folders',
  modelHashes: 'Models are limited to',
  cardLifetimeDays: 'Days until a card expires',
  idleLockMinutes: 'Minutes until the window locks',
  auditRetentionDays: 'Days that audit bodies are kept',
  transcriptRetentionDays: 'Days that transcripts are kept',
  legalHold: 'Legal hold',
};

function show(value: boolean | number | string | string[]): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return Array.isArray(value) ? value.join(', ') || 'none' : String(value);
}

export function policyDiff(before: Policy, after: Policy): DiffEntry[] {
  const keys = Object.keys(SETTING_NAMES) as (keyof typeof SETTING_NAMES)[];
  const settings = keys.map((key) => ({
    subject: SETTING_NAMES[key],
    before: show(before[key]),
    after: show(after[key]),
  }));
  const described = ({ rules }: Policy) => new Map(rules.map((r) => [r.name, describeRule(r)]));
  const [was, is] = [described(before), described(after)];
  const rules = [...new Set([...was.keys(), ...is.keys()])].map((name) => ({
    subject: `Rule "${name}"`,
    before: was.get(name) ?? null,
    after: is.get(name) ?? null,
  }));
  return [...settings, ...rules].filter((entry) => entry.before !== entry.after);
}

export function policyWarnings(before: Policy, after: Policy): string[] {
  const shortens = (key: 'auditRetentionDays' | 'transcriptRetentionDays') =>
    after[key] < before[key];
  const warnings: [boolean, string][] = [
    [after.selfApproval && !before.selfApproval, 'One person will be able to approve alone.'],
    [
      before.modelHashes.length > 0 && after.modelHashes.length === 0,
      'Any model may then be added.',
    ],
    [before.legalHold && !after.legalHold, 'Retention will delete again at its next daily sweep.'],
    [
      shortens('auditRetentionDays') || shortens('transcriptRetentionDays'),
      'Undoing this will not bring back what the shorter retention deletes.',
    ],
  ];
  return warnings.filter(([applies]) => applies).map(([, text]) => text);
}
