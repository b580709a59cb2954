import { policyOperations } from '../contract/operations/workspace.ts';
import type { Policy } from '../contract/policy.ts';
import { withRevision } from '../kernel/policy/policy-handlers.ts';
import { parseAt, parseYamlFile, type TextFile } from './world/yaml-file.ts';

/** A policy file holds what `policy.set` takes. What it leaves out stays as in `base`. */
export function readPolicy(file: TextFile, base: Policy): Policy {
  return withRevision(base, parseAt(policyOperations['policy.set'].input, parseYamlFile(file)));
}
