import { cycle, question, rows, sum, task, type TaskSet } from './task.ts';

const books = rows(83, (index) => ({
  book_id: 300 + index,
  title: `The ${cycle(index, 'Last', 'Hidden', 'Winter', 'Broken', 'Quiet', 'Glass', 'Far', 'Burnt', 'Ninth')} ${cycle(index, 'Road', 'Garden', 'Letter', 'Island', 'Clock', 'River', 'House', 'Map', 'Song', 'Door')}`,
  genre: cycle(index, 'Crime', 'Poetry', 'Crime', 'History', 'SciFi', 'Crime'),
  pages: 90 + ((index * 29) % 83) * 7,
  shelf: 1 + (index % 14),
}));
const branches = rows(7, (index) => ({
  branch_id: 21 + index,
  town: cycle(index, 'Ashby', 'Colne', 'Derwent', 'Elham', 'Frome', 'Goole', 'Hythe'),
  seats: 30 + index * 10,
}));
const loans = rows(310, (index) => ({
  loan_id: 9000 + index,
  book_id: 300 + ((index * 17) % 83),
  branch_id: 21 + ((index * 3) % 7),
  days: 1 + ((index * 19) % 45),
  state: cycle(index, 'returned', 'overdue', 'returned', 'lost', 'returned', 'active', 'overdue'),
}));

const poetry = books.filter(({ genre }) => genre === 'Poetry');
const sciFi = books.filter(({ genre }) => genre === 'SciFi').length;
const overdue = loans.filter(({ state }) => state === 'overdue').length;
const lost = loans.filter(({ state }) => state === 'lost').length;
const long = loans.filter(({ days }) => days > 40).length;
const seats = sum(branches.map((branch) => branch.seats));

const gifts = [
  { donor: 'Maud Ferris', amount: 300, town: 'Colne', subject: 'astronomy' },
  { donor: 'Peter Okafor', amount: 2500, town: 'Hythe', subject: 'gardening' },
  { donor: 'Ana Brandt', amount: 60, town: 'Ashby', subject: 'chess' },
];
const extracted = (property: keyof (typeof gifts)[number], type: string) => ({
  is: 'extracted' as const,
  type,
  property,
  values: gifts.map((gift) => gift[property]),
});

/** The half that is reported. Never tune the prompt on it. */
export const libraryTasks: TaskSet = {
  name: 'library',
  tables: { books, branches, loans },
  documents: Object.fromEntries(
    gifts.map(({ donor, amount, town, subject }, index) => [
      `letter-${index + 1}.txt`,
      `We thank ${donor} for a gift of ${amount} pounds. The library in ${town} will spend it on books about ${subject}.`,
    ]),
  ),
  tasks: [
    task('ontology', 'Use book_id as the primary key for books', {
      is: 'key',
      type: 'books',
      key: ['book_id'],
    }),
    task('ontology', 'set the key of loans to loan_id', {
      is: 'key',
      type: 'loans',
      key: ['loan_id'],
    }),
    task('ontology', 'Connect loans with books through book_id', {
      is: 'link',
      from: ['loans', 'book_id'],
      to: 'books',
    }),
    task('ontology', 'Add a link from the branch_id of loans to branches', {
      is: 'link',
      from: ['loans', 'branch_id'],
      to: 'branches',
    }),
    task(
      'ontology',
      'Work out how these tables relate to each other and set up the ontology',
      { is: 'link', from: ['loans', 'book_id'], to: 'books' },
      { is: 'key', type: 'branches', key: ['branch_id'] },
    ),
    task('ontology', 'The table branches should be named libraries', {
      is: 'type_renamed',
      from: 'branches',
      to: 'libraries',
    }),
    question('How many books do we have?', books.length),
    question('Tell me the number of loans', loans.length),
    question('How many books are in the Poetry genre?', poetry.length),
    question('How many loans are overdue?', overdue),
    question('How many seats do the branches have in total?', seats),
    question("What's the mean number of seats per branch?", 60),
    question('What is the lowest number of pages among the books?', 90),
    question('Count the loans with more than 40 days', long),
    question(
      'Add up the pages of the books whose genre is Poetry',
      sum(poetry.map(({ pages }) => pages)),
    ),
    question('Which town is branch 24 in?', 'Elham'),
    question('Which genre has the most books?', 'Crime'),
    task('build', 'Warn me about loans whose state is lost', {
      is: 'monitor',
      type: 'loans',
      gives: lost,
    }),
    task('build', 'Set up a monitor on loans where days is greater than 40', {
      is: 'monitor',
      type: 'loans',
      gives: long,
    }),
    task('build', 'Build a dashboard with a count of the books', {
      is: 'dashboard',
      type: 'books',
      gives: books.length,
    }),
    task('build', 'Put the sum of seats over all branches on a new dashboard', {
      is: 'dashboard',
      type: 'branches',
      gives: seats,
    }),
    task('build', 'Save an assistant named Desk to help with overdue loans', {
      is: 'assistant',
      name: 'Desk',
    }),
    task('build', 'For later, save hiding the shelf of books as a workflow named Public', {
      is: 'workflow',
      name: 'Public',
      changes: [{ kind: 'hide_property', type: 'books', property: 'shelf' }],
    }),
    task(
      'correction',
      'On books, rename genre to category and also pages to length',
      { is: 'renamed', type: 'books', from: 'genre', to: 'category' },
      { is: 'renamed', type: 'books', from: 'pages', to: 'length' },
    ),
    task(
      'correction',
      'Rename town in branches to city. After that hide the shelf column of books.',
      { is: 'renamed', type: 'branches', from: 'town', to: 'city' },
      { is: 'hidden', type: 'books', property: 'shelf' },
    ),
    task('correction', 'Wherever the genre of a book is SciFi, change it to Fantasy', {
      is: 'values',
      type: 'books',
      property: 'genre',
      value: 'Fantasy',
      objects: sciFi,
    }),
    task(
      'correction',
      'Convert shelf on books to text, and rename title to name',
      { is: 'typed', type: 'books', property: 'shelf', as: 'text' },
      { is: 'renamed', type: 'books', from: 'title', to: 'name' },
    ),
    task(
      'correction',
      'In loans, replace the state lost by missing and hide days',
      { is: 'values', type: 'loans', property: 'state', value: 'missing', objects: lost },
      { is: 'hidden', type: 'loans', property: 'days' },
    ),
    task('correction', 'seats in branches needs a better name: capacity', {
      is: 'renamed',
      type: 'branches',
      from: 'seats',
      to: 'capacity',
    }),
    task(
      'extraction',
      'Pull the donor out of every letter into a new type Donors',
      extracted('donor', 'Donors'),
    ),
    task(
      'extraction',
      'Extract amount and town from the documents as Gifts',
      extracted('amount', 'Gifts'),
      extracted('town', 'Gifts'),
    ),
    task(
      'extraction',
      'Read the letters and fill a type Topics with the subject of each',
      extracted('subject', 'Topics'),
    ),
  ],
};
