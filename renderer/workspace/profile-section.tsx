import { peopleFacts } from '../../gateway/formats/describe-profile.ts';
import { Facts } from '../components/facts.tsx';
import { Section } from '../components/screen.tsx';
import { useOperation } from '../gateway/use-operation.ts';

export function ProfileSection() {
  const profile = useOperation('workspace.profile', {}).data?.profile;
  if (!profile) return null;
  const facts = {
    Name: profile.name,
    'Signed by': <code>{profile.signer}</code>,
    ...Object.fromEntries(peopleFacts(profile.people)),
  };
  return (
    <Section
      title="Profile"
      description="The workspace was set up from this. A card that gives someone more than it lists carries a warning."
    >
      <Facts facts={facts} />
    </Section>
  );
}
