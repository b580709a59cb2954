import './verify.css';
import { useState } from 'react';
import { Progress } from '../components/progress.tsx';
import { Screen } from '../components/screen.tsx';
import { BookSection } from './book-section.tsx';
import { FileDrop } from './file-drop.tsx';
import { GivenKeys } from './given-keys.tsx';
import { Results } from './results.tsx';
import { useReports, type Dropped } from './use-reports.ts';

/** Needs no workspace and no sign-in: all is worked out in this page, from the files alone. */
export function VerifyScreen() {
  const [files, setFiles] = useState<Dropped[]>([]);
  const { outcomes, doneBytes, totalBytes } = useReports(files);

  function acceptFork(name: string) {
    setFiles(files.map((file) => (file.name === name ? { ...file, acceptForks: true } : file)));
  }

  return (
    <Screen
      title="Verify"
      description="Check what a model saw and did, and that nothing was changed or dropped."
    >
      <div className="stack">
        <FileDrop onFiles={setFiles} />
        <GivenKeys />
      </div>
      {outcomes && <Results outcomes={outcomes} onAcceptFork={acceptFork} />}
      {!outcomes && files.length > 0 && (
        <Progress label="Checking" done={doneBytes} total={totalBytes} />
      )}
      <BookSection />
    </Screen>
  );
}
