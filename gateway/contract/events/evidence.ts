export const evidenceEvents = {};
