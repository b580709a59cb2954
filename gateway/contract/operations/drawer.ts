export type DrawerEvent = { type: 'text'; text: string };
export const drawerOperations = {};
