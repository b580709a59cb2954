import { humanise } from './format.ts';

/** Only those whose codes do not read well as they are. */
const NAMES = new Map([
  ['correction_apply_active', 'Correction to main'],
  ['correction_draft', 'Correction on a branch'],
  ['correction_with_keys_active', 'Correction to main, with a change of keys'],
  ['instance_keys_active', 'Change of keys on main'],
  ['branch_create', 'New branch'],
  ['branch_discard', 'Discarding a branch'],
  ['branch_promote', 'Promotion of a branch'],
  ['source_import', 'Import'],
  ['source_import_labelled', 'Import, with a choice of labels'],
  ['source_withdraw', 'Withdrawal of a source'],
  ['source_purge', 'Erasure of a source'],
  ['action_undo', 'Undo'],
  ['agent_enable', 'Switching the agent on'],
  ['listener_enable', 'Switching the HTTP listener on'],
  ['stop_lift', 'Lifting the emergency stop'],
  ['extraction_enable', 'Switching extraction on'],
  ['backfill_start', 'Extraction from documents'],
  ['monitor_activate', 'Switching a monitor on'],
  ['monitor_deactivate', 'Switching a monitor off'],
  ['dashboard_publish', 'Publishing a dashboard'],
  ['dashboard_unpublish', 'Taking a dashboard down'],
  ['definitions_import', 'Import of definitions'],
  ['connector_add', 'New connector'],
  ['publisher_trust', 'Trusting a publisher'],
  ['extension_install', 'Installing an extension'],
  ['extension_remove', 'Removing an extension'],
  ['assistant_publish', 'Publishing an assistant'],
  ['assistant_remove', 'Removing an assistant'],
]);

export function nameOfClass(commitClass: string): string {
  return NAMES.get(commitClass) ?? humanise(commitClass);
}
