import type { ExtensionManifest } from '../../gateway/contract/operations/extensions.ts';
import { describeRule } from '../../gateway/formats/describe-rule.ts';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';

/** All that an extension adds. */
export function ManifestFacts({ manifest, kbs }: { manifest: ExtensionManifest; kbs?: string[] }) {
  const { server, retriever, assistant, rules } = manifest;
  return (
    <Facts
      facts={{
        'Tool server': server && <Exact>{server.command.join(' ')}</Exact>,
        Retriever: retriever && <Exact>{retriever.command.join(' ')}</Exact>,
        'Ranks documents of': retriever && kbs && <Exact>{kbs.join(', ')}</Exact>,
        Assistant: assistant && <Exact>{assistant.instructions}</Exact>,
        Rules:
          rules.length > 0 &&
          rules.map((rule, index) => (
            <p key={index}>
              <Exact>{describeRule(rule)}</Exact>
            </p>
          )),
      }}
    />
  );
}
