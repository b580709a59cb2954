export { packExtension } from '../connectors/extensions/pack.ts';
