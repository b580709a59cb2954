export const VISIBILITIES = [
  { id: 'visible', label: 'Visible' },
  { id: 'masked', label: 'Masked' },
  { id: 'hidden', label: 'Hidden' },
] as const;
