import type { Actuator } from '../../contract/actuator.ts';
import type { Catalog } from '../../contract/catalog.ts';
import type { Connector } from '../../contract/operations/connectors.ts';
import type { DenyRule } from '../../contract/policy.ts';
import { withTools } from '../../formats/tool-operations.ts';
import type { Ledger } from '../ledger/ledger.ts';

/** It hands over reviews as data. The kernel makes the entries, so none can be exempt or an act. */
interface ConnectorSystem extends Actuator {
  connectors(): readonly Connector[];
  addedRules(): DenyRule[];
}

export type LiveCatalog = ReturnType<typeof createLiveCatalog>;

export function createLiveCatalog(ledger: Ledger, shipped: Catalog) {
  let system: ConnectorSystem | undefined;
  let built = { from: '[]', catalog: shipped };
  const current = ledger.cached(() => {
    const connectors = system?.connectors() ?? [];
    const from = JSON.stringify(connectors);
    // Any rollback drops the cache. The same map comes back, so that pins need not be made again.
    if (from !== built.from) built = { from, catalog: withTools(shipped, connectors) };
    return { catalog: built.catalog, addedRules: system?.addedRules() ?? [] };
  });

  return {
    get: () => current.get().catalog,
    /** The same object until either part may have changed. */
    withRules: () => current.get(),
    drop: () => current.drop(),
    connect(given: ConnectorSystem): void {
      system = given;
      current.drop();
    },
    actuator(): Actuator {
      if (!system) throw new TypeError('This gateway was opened without its connectors.');
      return system;
    },
  };
}
