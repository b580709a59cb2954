import { Fingerprint, KeyRound, X } from 'lucide-react';
import { useState } from 'react';
import { parseFingerprint, parseHmacKey, parsePublicKeys } from '../../gateway/verifier/trust.ts';
import { Button, IconButton } from '../components/button.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { TextField } from '../components/fields.tsx';
import { TextFileButton } from './text-file-button.tsx';
import { addPublicKeys, useTrust } from './use-trust.ts';

function FingerprintDialog({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState('');
  const add = () =>
    Promise.resolve().then(() => addPublicKeys('Fingerprint', [parseFingerprint(text)]));
  return (
    <FormDialog title="Trust a fingerprint" submitLabel="Trust it" onSubmit={add} onClose={onClose}>
      <TextField
        autoFocus
        label="Fingerprint"
        description="Type the one that set-up showed. One copied from the file itself proves nothing."
        value={text}
        onChange={setText}
      />
    </FormDialog>
  );
}

function Given({ name, detail, onRemove }: { name: string; detail: string; onRemove: () => void }) {
  return (
    <li className="row">
      <Exact>{name}</Exact>
      <span className="mono small muted truncate grow">{detail}</span>
      <IconButton icon={X} label={`Remove ${name}`} onPress={onRemove} />
    </li>
  );
}

/** A key counts only when it is given here. One that lies beside the evidence is never used. */
export function GivenKeys() {
  const { publicKeys, hmac } = useTrust();
  const [typing, setTyping] = useState(false);
  const setHmac = (text: string, name: string) =>
    useTrust.setState({ hmac: { name, key: parseHmacKey(text, name) } });
  return (
    <div className="stack-tight">
      <div className="row verify-keys">
        <span className="muted grow">Check against a key that reached you by another route.</span>
        <div className="row">
          {' '}
          <TextFileButton
            icon={KeyRound}
            onText={(text, name) => addPublicKeys(name, parsePublicKeys(text, name))}
          >
            Public key…
          </TextFileButton>
          <Button icon={Fingerprint} onPress={() => setTyping(true)}>
            Fingerprint…
          </Button>
          <TextFileButton icon={KeyRound} onText={setHmac}>
            HMAC key…
          </TextFileButton>
        </div>
      </div>
      {(publicKeys.length > 0 || hmac) && (
        <ul className="verify-list" aria-label="Keys given">
          {publicKeys.map((given, index) => (
            <Given
              key={index}
              name={given.name}
              detail={given.keys[0]?.fingerprint ?? ''}
              onRemove={() => useTrust.setState({ publicKeys: publicKeys.toSpliced(index, 1) })}
            />
          ))}
          {hmac && (
            <Given
              name={hmac.name}
              detail="HMAC key"
              onRemove={() => useTrust.setState({ hmac: undefined })}
            />
          )}
        </ul>
      )}
      {typing && <FingerprintDialog onClose={() => setTyping(false)} />}
    </div>
  );
}
