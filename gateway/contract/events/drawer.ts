export const drawerEvents = {};
