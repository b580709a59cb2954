import type { GitHubResource } from './imported.ts';

/** A part of GitHub, or somewhere beyond it. */
export type Target = GitHubResource | 'registry' | 'infrastructure' | 'network';

export interface Known {
  writes: Target[];
  /** It also runs code that is not in the workflow, so there may be more. */
  runsMore?: true;
}

const LOCAL_COMMANDS = new Set(
  `: [ base64 basename break cat cd chmod chown cmp continue cp cut date declare df diff dirname du
  echo exit export false file free grep gunzip gzip head hostname id jq ln local ls md5sum mkdir
  mktemp mv nproc popd printenv printf pushd pwd read readlink realpath return rm rmdir seq set
  sha1sum sha256sum sha512sum shasum shift sleep sort stat tail tee test touch tr tree true type uname
  uniq unset unzip wait wc which whoami xz`.split(/\s+/),
);

const writes = (...targets: Target[]): Known => ({ writes: targets });
const alsoRuns = (...targets: Target[]): Known => ({ writes: targets, runsMore: true });

/** Each pattern is tried on a command's words, joined by spaces. The first that fits decides. */
const COMMANDS: [RegExp, Known][] = [
  [/^git (-[Cc] \S+ )*push\b/, writes('contents')],
  // As with curl, an address can carry data out.
  [/^git (-C \S+ )?(clone\b|(config|fetch|pull|remote) .*(:\/\/|\bgit@))/s, writes('network')],
  [
    /^git (-C \S+ )?(add|branch|checkout|commit|config|describe|diff|fetch|log|ls-files|merge|pull|remote|reset|rev-list|rev-parse|show|status|submodule update|switch|tag)\b/,
    writes(),
  ],
  [/^gh \w+ (list|view|status|diff|checks|download)\b/, writes()],
  [/^gh pr merge\b/, writes('contents', 'pull_requests')],
  [/^gh pr\b/, writes('pull_requests')],
  [/^gh (issue|label)\b/, writes('issues')],
  [/^gh release\b/, writes('releases', 'contents')],
  [/^gh (secret|variable|repo (edit|delete|deploy-key))\b/, writes('settings')],
  [/^gh api\b/, alsoRuns('network')],
  [/^(npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|flit)( npm)? publish\b/, alsoRuns('registry')],
  [/^(python3? -m )?twine upload\b|^(gem|dotnet nuget|helm) push\b/, writes('registry')],
  [/^(docker|podman) ((image|manifest) )?push\b/, writes('registry')],
  [/^(docker|podman) (login|logout|tag|pull|images|info|version)\b/, writes()],
  [/^docker (buildx )?build .*--push\b/, alsoRuns('registry')],
  [/^(\.\/)?(mvnw?|gradlew?) .*\b(deploy|publish)/, alsoRuns('registry')],
  [/^(kubectl|oc) (get|describe|logs|version)\b/, writes()],
  [/^(terraform|tofu|pulumi) .*\b(apply|destroy|up)\b/, alsoRuns('infrastructure')],
  [
    /^(aws|az|gcloud|gsutil|kubectl|oc|helm|flyctl|vercel|netlify|firebase|wrangler)( |$)/,
    writes('infrastructure'),
  ],
  [/^(ssh|ansible-playbook)( |$)/, alsoRuns('infrastructure')],
  // Even a GET can carry data out, in its address.
  [/^(curl|wget|scp|sftp|rsync|nc)( |$)/, writes('network')],
  [/^(sed|awk|find|tar|zip) .*(system ?\(|-exec|-ok\b|--to-command|\| ?"|" ?\|)/s, alsoRuns()],
  [/^(sed|awk) (.* )?(-[a-zA-Z]*f|--file)/s, alsoRuns()],
  [/^(sed|awk|find|tar|zip)( |$)/, writes()],
  [/^(apt|apt-get) (-\S+ )*(update|install|clean|remove)\b|^(env|command -v \S+)$/, writes()],
];

const ACTIONS: [RegExp, Known][] = [
  [/^actions\/(checkout|setup-[\w-]+|download-artifact|configure-pages)$/, writes()],
  [/^actions\/(cache(\/\w+)?|upload-artifact|upload-pages-artifact)$/, writes('artifacts')],
  [/^actions\/(deploy-pages)$/, writes('deployments')],
  [/^actions\/(create-release|upload-release-asset)$/, writes('releases')],
  [/^actions\/(stale|labeler)$/, writes('issues', 'pull_requests')],
  [/^(softprops\/action-gh-release|ncipollo\/release-action)$/, writes('releases', 'contents')],
  [/^peter-evans\/create-pull-request$/, writes('contents', 'pull_requests')],
  [/^(peaceiris\/actions-gh-pages|stefanzweifel\/git-auto-commit-action)$/, writes('contents')],
  [/^pypa\/gh-action-pypi-publish$/, writes('registry')],
  [/^docker\/(login|metadata|setup-buildx|setup-qemu)-action$/, writes()],
  [/^docker\/build-push-action$/, alsoRuns('registry')],
  [/^(aws-actions\/configure-aws-credentials|azure\/login|google-github-actions\/auth)$/, writes()],
  [/^(pnpm\/action-setup|dtolnay\/rust-toolchain|astral-sh\/setup-uv)$/, writes()],
  [
    /^(codecov\/codecov-action|coverallsapp\/github-action|slackapi\/slack-github-action)$/,
    writes('network'),
  ],
];

/** No pattern looks further than this, and a longer text could make one slow. */
const COMMAND_CHARS = 4000;

export function knownCommand(words: string[]): Known | undefined {
  if (LOCAL_COMMANDS.has(words[0] ?? '')) return writes();
  const text = words.join(' ');
  if (text.length > COMMAND_CHARS) return undefined;
  return COMMANDS.find(([pattern]) => pattern.test(text))?.[1];
}

export function knownAction(uses: string): Known | undefined {
  const name = uses.split('@')[0]?.toLowerCase() ?? '';
  return ACTIONS.find(([pattern]) => pattern.test(name))?.[1];
}
