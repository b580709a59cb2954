import { cycle, question, rows, sum, task, type TaskSet } from './task.ts';

const Vessels = rows(47, (index) => ({
  VesselID: 100 + index,
  VesselName: `${cycle(index, 'Grey', 'North', 'Silver', 'Red', 'Swift', 'Iron', 'Lone')} ${cycle(index, 'Tern', 'Star', 'Wave', 'Seal', 'Gull', 'Wind', 'Reef', 'Dawn')}`,
  Flag: cycle(index, 'Norway', 'Malta', 'Panama', 'Norway', 'Holland'),
  Tonnage: 900 + ((index * 37) % 47) * 110,
  YearBuilt: 1985 + ((index * 11) % 38),
}));
const Berths = rows(9, (index) => ({
  BerthID: 11 + index,
  Quay: cycle(index, 'East', 'West', 'Inner'),
  Depth: 6 + index,
}));
const Visits = rows(230, (index) => ({
  VisitID: 5000 + index,
  VesselID: 100 + ((index * 13) % 47),
  BerthID: 11 + ((index * 5) % 9),
  Cargo: cycle(index, 'Timber', 'Grain', 'Steel', 'Timber', 'Fish', 'Salt', 'Timber'),
  Fee: 200 + ((index * 53) % 700),
  Status: cycle(index, 'paid', 'paid', 'open', 'paid', 'disputed', 'open'),
}));

const norwegian = Vessels.filter(({ Flag }) => Flag === 'Norway').length;
const dutch = Vessels.filter(({ Flag }) => Flag === 'Holland').length;
const grain = Visits.filter(({ Cargo }) => Cargo === 'Grain');
const disputed = Visits.filter(({ Status }) => Status === 'disputed').length;
const dear = Visits.filter(({ Fee }) => Fee > 800).length;
const fees = sum(Visits.map(({ Fee }) => Fee));
const heaviest = Math.max(...Vessels.map(({ Tonnage }) => Tonnage));

const incidents = [
  { vessel: 'Grey Tern', inspector: 'Ida Holm', fine: 450, place: 'East Quay' },
  { vessel: 'Iron Wind', inspector: 'Omar Reyes', fine: 1200, place: 'Inner Basin' },
  { vessel: 'Red Seal', inspector: 'Lena Voss', fine: 75, place: 'West Quay' },
];
const extracted = (property: keyof (typeof incidents)[number], type: string) => ({
  is: 'extracted' as const,
  type,
  property,
  values: incidents.map((incident) => incident[property]),
});

/** The half that the prompt may be tuned on. */
export const harbourTasks: TaskSet = {
  name: 'harbour',
  tables: { Vessels, Berths, Visits },
  documents: Object.fromEntries(
    incidents.map(({ vessel, inspector, fine, place }, index) => [
      `report-${index + 1}.txt`,
      `The vessel ${vessel} spilled oil at ${place}. Inspector ${inspector} came aboard and set a fine of ${fine} crowns.`,
    ]),
  ),
  tasks: [
    task('ontology', 'Make VesselID the key of Vessels', {
      is: 'key',
      type: 'Vessels',
      key: ['VesselID'],
    }),
    task('ontology', 'Each visit is identified by its VisitID. Set that as the key.', {
      is: 'key',
      type: 'Visits',
      key: ['VisitID'],
    }),
    task('ontology', 'Link Visits to Berths by BerthID', {
      is: 'link',
      from: ['Visits', 'BerthID'],
      to: 'Berths',
    }),
    task('ontology', 'VesselID on Visits refers to Vessels; add that link', {
      is: 'link',
      from: ['Visits', 'VesselID'],
      to: 'Vessels',
    }),
    task(
      'ontology',
      'Find the keys and links in these tables and apply them',
      { is: 'link', from: ['Visits', 'VesselID'], to: 'Vessels' },
      { is: 'key', type: 'Berths', key: ['BerthID'] },
    ),
    task('ontology', 'Rename the Berths type to Moorings', {
      is: 'type_renamed',
      from: 'Berths',
      to: 'Moorings',
    }),
    question('How many vessels are there?', Vessels.length),
    question('count the visits', Visits.length),
    question('How many vessels have the flag Norway?', norwegian),
    question('How many visits carried Grain?', grain.length),
    question('What is the total fee of all visits?', fees),
    question('What is the average depth of the berths?', 10),
    question('What is the largest tonnage of any vessel?', heaviest),
    question('How many visits have a fee above 800?', dear),
    question('Sum the fees for visits where Cargo is Grain', sum(grain.map(({ Fee }) => Fee))),
    question('What is the flag of vessel 102?', 'Panama'),
    question('Which cargo is the most common?', 'Timber'),
    task('build', 'Alert me when a visit has the status disputed', {
      is: 'monitor',
      type: 'Visits',
      gives: disputed,
    }),
    task('build', 'Create a monitor for visits with a Fee over 800', {
      is: 'monitor',
      type: 'Visits',
      gives: dear,
    }),
    task('build', 'Make a dashboard that shows the number of vessels', {
      is: 'dashboard',
      type: 'Vessels',
      gives: Vessels.length,
    }),
    task('build', 'I need a dashboard with the total Fee of Visits', {
      is: 'dashboard',
      type: 'Visits',
      gives: fees,
    }),
    task('build', 'Create an assistant called Clerk that answers questions about fees', {
      is: 'assistant',
      name: 'Clerk',
    }),
    task('build', 'Create a workflow called Cleanup that trims the Cargo of Visits', {
      is: 'workflow',
      name: 'Cleanup',
      changes: [{ kind: 'trim_values', type: 'Visits', property: 'Cargo' }],
    }),
    task(
      'correction',
      'Rename Flag on Vessels to Country and Tonnage to Weight',
      { is: 'renamed', type: 'Vessels', from: 'Flag', to: 'Country' },
      { is: 'renamed', type: 'Vessels', from: 'Tonnage', to: 'Weight' },
    ),
    task(
      'correction',
      'Hide YearBuilt on Vessels, then rename Quay on Berths to Side',
      { is: 'hidden', type: 'Vessels', property: 'YearBuilt' },
      { is: 'renamed', type: 'Berths', from: 'Quay', to: 'Side' },
    ),
    task('correction', 'In the Flag column of Vessels, replace Holland with Netherlands', {
      is: 'values',
      type: 'Vessels',
      property: 'Flag',
      value: 'Netherlands',
      objects: dutch,
    }),
    task(
      'correction',
      'Change the type of YearBuilt to text and rename VesselName to Name',
      { is: 'typed', type: 'Vessels', property: 'YearBuilt', as: 'text' },
      { is: 'renamed', type: 'Vessels', from: 'VesselName', to: 'Name' },
    ),
    task(
      'correction',
      'Replace Grain with Wheat in Cargo, and hide the Status of Visits',
      { is: 'values', type: 'Visits', property: 'Cargo', value: 'Wheat', objects: grain.length },
      { is: 'hidden', type: 'Visits', property: 'Status' },
    ),
    task('correction', 'The Fee column of Visits should be called Charge', {
      is: 'renamed',
      type: 'Visits',
      from: 'Fee',
      to: 'Charge',
    }),
    task(
      'extraction',
      'Extract the vessel from each document into a type called Spills',
      extracted('vessel', 'Spills'),
    ),
    task(
      'extraction',
      'From the reports, extract inspector and fine into Fines',
      extracted('inspector', 'Fines'),
      extracted('fine', 'Fines'),
    ),
    task(
      'extraction',
      'Build a table Places from the documents, with the place',
      extracted('place', 'Places'),
    ),
  ],
};
