const FRONTIER_ID = /anthropic|claude|opus|sonnet|haiku|fde-frontier/i;
/** A URL or a hub reference, also once it has been resolved against a folder, or a network share. */
const REMOTE = /^[a-z][a-z0-9+.-]+:|[\\/](https?|hf|s3|gs|ftp):|^[\\/]{2}/i;

/** Why a model may not be in the registry, if it may not. */
export function modelProblem(model: { id?: string; location?: string }): string | undefined {
  const { id = '', location = '' } = model;
  if (REMOTE.test(location)) {
    return `"${location}" is a remote location. Sallyport runs only GGUF files on this machine, so that no data leaves it. Copy the file here first.`;
  }
  const [word] = FRONTIER_ID.exec(id.normalize('NFKC').replace(/\p{Cf}/gu, '')) ?? [];
  if (word === undefined) return undefined;
  return `"${id}" is named like a hosted frontier model ("${word}"). Sallyport never uses one, and its registers must not suggest that it did. Choose another model.`;
}
