// Fails if what ships names a hosted model, or holds the means to reach one.
import { globSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { modelProblem } from '../../gateway/contract/model-rules.ts';
import { starterModelPath } from '../../gateway/drawer/starter-model-path.ts';

const SCANNED = ['*.{json,yml,yaml,js,ts}', '.env*', '.npmrc', '.ci/**', 'out/**'];
const PROVIDER_SIGNS = {
  'a provider key': /\b(sk-[\w-]{32,}|AIza[\w-]{35}|hf_[A-Za-z]{34}|gsk_\w{40,})/,
  "a provider key's variable":
    /\b(ANTHROPIC|OPENAI|GEMINI|MISTRAL|COHERE|GROQ|OPENROUTER)_(API_KEY|AUTH_TOKEN)\b/,
  "a provider's address": /\b(api\.(anthropic|openai)\.com|generativelanguage\.googleapis\.com)/,
  "a provider's client": /"node_modules\/(@anthropic-ai\/[\w-]+|@ai-sdk\/[\w-]+|openai)"/,
};

/** The findings name the file and the kind, and never quote a key. */
export function sovereigntyProblems(root: string, defaultModels: string[]): string[] {
  const problems = defaultModels.flatMap(
    (location) => modelProblem({ id: path.basename(location), location }) ?? [],
  );
  for (const file of globSync(SCANNED, { cwd: root })) {
    if (!statSync(path.join(root, file)).isFile()) continue;
    const text = readFileSync(path.join(root, file), 'latin1');
    for (const [what, sign] of Object.entries(PROVIDER_SIGNS)) {
      if (sign.test(text)) problems.push(`${file} holds ${what}.`);
    }
  }
  return problems;
}

if (import.meta.main) {
  const problems = sovereigntyProblems(path.resolve(import.meta.dirname, '../..'), [
    starterModelPath({}),
  ]);
  for (const problem of problems) console.error(problem);
  if (problems.length > 0) process.exitCode = 1;
}
