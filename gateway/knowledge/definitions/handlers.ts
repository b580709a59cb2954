import { dashboardHandlers } from '../dashboards/handlers.ts';
import { monitorHandlers } from '../monitors/handlers.ts';
import { workflowHandlers } from '../workflows/handlers.ts';
import { exportDefinitions } from './export.ts';
import { importDefinitions } from './import.ts';

export const definitionHandlers = {
  ...monitorHandlers,
  ...dashboardHandlers,
  ...workflowHandlers,
  'definitions.export': exportDefinitions,
  'definitions.import': importDefinitions,
};
