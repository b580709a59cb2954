import path from 'node:path';

/** A fictional island ferry company. The build copies the folder to lie beside this module. */
export const SAMPLE = {
  kb: 'Ferries',
  folder: path.join(import.meta.dirname, 'sample'),
  /** Things to ask the agent that make sense for these tables. */
  requests: ['rename VesselName on Vessels to Name', 'rename CompanyName on Suppliers to Company'],
} as const;
