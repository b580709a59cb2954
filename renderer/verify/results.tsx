import { base64 } from '@scure/base';
import { FileDown } from 'lucide-react';
import { useState } from 'react';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Section } from '../components/screen.tsx';
import { Table } from '../components/table.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { useShowMore } from '../components/use-show-more.tsx';
import { ReportView } from './report-view.tsx';
import { useSave } from './save.ts';
import type { Outcome } from './use-reports.ts';

function Verdict({ report }: Outcome) {
  if (!report) return <Badge>Not evidence</Badge>;
  return report.verified ? (
    <Badge tone="good">Verified</Badge>
  ) : (
    <Badge tone="failed">Not verified</Badge>
  );
}

function FileTable({
  outcomes,
  onChoose,
}: {
  outcomes: Outcome[];
  onChoose: (name: string) => void;
}) {
  const failing = ({ report }: Outcome) => Number(report?.verified === false);
  const { shown, more } = useShowMore(
    outcomes.toSorted((a, b) => failing(b) - failing(a)),
    'file',
  );
  const verified = outcomes.filter(({ report }) => report?.verified).length;
  return (
    <Section title={`${verified} of ${outcomes.length} files verified`}>
      <Table
        label="Files"
        rows={shown}
        columns={[
          {
            header: 'File',
            cell: ({ name }) => (
              <Button variant="link" onPress={() => onChoose(name)}>
                <Exact>{name}</Exact>
              </Button>
            ),
          },
          { header: 'Verdict', cell: (outcome) => <Verdict {...outcome} /> },
        ]}
      />
      {more}
    </Section>
  );
}

interface Props {
  outcomes: Outcome[];
  onAcceptFork: (name: string) => void;
}

export function Results({ outcomes, onAcceptFork }: Props) {
  const save = useSave();
  const [chosen, setChosen] = useState<string>();
  const checked = outcomes.flatMap(({ name, report }) => (report ? [{ name, report }] : []));
  const first = checked.find(({ report }) => !report.verified) ?? checked[0];
  const shown = outcomes.find(({ name }) => name === (chosen ?? first?.name)) ?? outcomes[0];
  if (!shown) return null;

  async function savePdf() {
    const { reportPdf } = await import('../../gateway/verifier/report-pdf.ts');
    const text = base64.encode(await reportPdf(checked, Date.now()));
    await save({
      title: 'Save the report',
      suggestedName: 'verification-report.pdf',
      text,
      encoding: 'base64',
    });
  }

  const pdfButton = checked.length > 0 && (
    <TaskButton icon={FileDown} task={savePdf}>
      Save a PDF report…
    </TaskButton>
  );
  return (
    <>
      {outcomes.length > 1 && <FileTable outcomes={outcomes} onChoose={setChosen} />}
      <Section title={<Exact>{shown.name}</Exact>} actions={pdfButton}>
        {shown.report ? (
          <ReportView
            key={shown.name}
            report={shown.report}
            onAcceptFork={() => onAcceptFork(shown.name)}
          />
        ) : (
          <Callout tone="failed">{shown.problem}</Callout>
        )}
      </Section>
    </>
  );
}
