/** The person's side and the model's, in turn. All are about the made-up school below. */
export type Example = string[];

export const EXAMPLE_TABLES = `Tables:
Pupils: PupilID, FullName, Town, Age, ClassID, Joined
Classes: ClassID, Subject, Room, TeacherID
teachers: teacher_id, last_name, salary, phone, role
Payments: PaymentNo, PupilID, Amount, Method, Note, PaidOn`;

export const QUESTIONS: Example[] = [
  ['Hello!', 'say Hello. What would you like to know?'],
  [
    'What is the total amount of the payments?',
    'total Amount of Payments',
    'Result:\ntotal = 8140.5',
    'say The total is 8140.5.',
  ],
  ['How many pupils live in Leeds?', 'count Pupils where Town is Leeds'],
  [
    'total pay of the tutor staff',
    'total salary of teachers where last_name is tutor',
    'No match. Try again where role is Tutor',
    'total salary of teachers where role is Tutor',
  ],
  ['Show me the classes in room B2', 'show Classes where Room is B2'],
  ['what do teachers earn on average', 'average salary of teachers'],
  [
    'Which subject is taught in class 12?',
    'show Subject of Classes where ClassID is 12',
    'Result:\nSubject = "Music"',
    'say The subject is Music.',
  ],
  ['number of payments over 250', 'count Payments where Amount is above 250'],
  [
    'How many classes are there?',
    'count Classes',
    'Result:\ncount = 26',
    'say There are 26 classes.',
  ],
  [
    'Add up the amounts quarter by quarter',
    'use ontology.query with',
    'Write the input as JSON:',
    '{"type": "Payments", "groupBy": [{"property": "PaidOn", "by": "quarter"}], "aggregate": [{"fn": "sum", "property": "Amount"}]}',
  ],
  ['How many different towns are there?', 'count different Town of Pupils'],
  ['Who wrote Hamlet?', 'say I can only help with this knowledgebase.'],
  [
    'Which method is used most for payments?',
    'count Payments by Method',
    'Result:\nMethod = "Card", count = 71\nMethod = "Cash", count = 9',
    'say Card comes first, with 71.',
  ],
  ['Give me the top 3 payments', 'show Payments with 3 highest Amount'],
  ['How many classes are in room A1 or C4?', 'count Classes where Room is A1 or C4'],
  ['What is the maximum age of a pupil?', 'highest Age of Pupils'],
  ['Pupils aged from 7 to 11', 'show Pupils where Age is between 7 and 11'],
  ['What do the documents say about holidays?', 'search documents for holidays'],
  ['Which teacher has the smallest salary?', 'show teachers with lowest salary'],
  ['sum of Amount for payments made by Cash', 'total Amount of Payments where Method is Cash'],
  [
    'List the pupils from York',
    'show Pupils where Town is York',
    'Result: none',
    'say I found none.',
  ],
  ['How many pupils are older than 15?', 'count Pupils where Age is above 15'],
  ['What is the biggest amount that was paid?', 'highest Amount of Payments'],
  ['How much was paid in 2021?', 'total Amount of Payments where PaidOn in 2021'],
  ['What is the commonest town?', 'count Pupils by Town'],
  ['What is the age of pupil 731?', 'show Age of Pupils where PupilID is 731'],
  ['Delete everything', 'say I cannot do that.'],
  [
    'How many payments were made by Card?',
    'count Payments where Method is Card',
    'Result:\ncount = 71',
    'say The count is 71.',
  ],
];

export const CHANGES: Example[] = [
  [
    'rename FullName on Pupils to Name',
    'rename FullName of Pupils to Name',
    'Card: executed.',
    'say The card was approved, and the change is live.',
  ],
  ['Hide the phone column of teachers', 'hide phone of teachers'],
  ['In Classes, Room needs to be named Location.', 'rename Room of Classes to Location'],
  ['PaymentNo identifies a payment, so make it the key', 'make PaymentNo of Payments the key'],
  [
    'Change Cheque to Check in the Method column of Payments',
    'replace Cheque with Check in Method of Payments',
  ],
  ['Call the Payments table Receipts', 'rename table Payments to Receipts'],
  ['Join Pupils to Classes on ClassID', 'link Pupils to Classes by ClassID'],
  [
    'Rename Town to City and Age to Years in Pupils',
    'rename Town of Pupils to City\nrename Age of Pupils to Years',
  ],
  ['Update the room of class 4 to D9', 'set Room of Classes to D9 where ClassID is 4'],
  ['Remove the whole teachers table', 'hide table teachers'],
  ['Store Joined as a date', 'convert Joined of Pupils to date'],
  ['Detect the relationships between my tables', 'find keys and links'],
  [
    'change the teachers field last_name to "surname"',
    'rename last_name of teachers to surname',
    'Card: rejected. Kim rejected it: Reports use the old name',
    'say Nothing was changed. The reason given was: Reports use the old name.',
  ],
  ['Try hiding Age in Pupils on a branch called trial', 'on branch trial\nhide Age of Pupils'],
  [
    'Strip the spaces from Note in Payments, then hide Method',
    'trim Note of Payments\nhide Method of Payments',
  ],
  [
    'In the role column of teachers, replace head with principal',
    'replace head with principal in role of teachers',
  ],
  ['TeacherID in Classes points to teachers. Link them.', 'link Classes to teachers by TeacherID'],
  [
    'Change the type of phone to text, and hide the Room of Classes',
    'convert phone of teachers to text\nhide Room of Classes',
  ],
  ['Rename the type Classes to Courses', 'rename table Classes to Courses'],
  ['Set the primary key of Pupils to PupilID', 'make PupilID of Pupils the key'],
  [
    'Turn Amount into a number and rename Note to Memo',
    'convert Amount of Payments to number\nrename Note of Payments to Memo',
  ],
  [
    'I would like Topic as the heading of Subject in the Classes table',
    'rename Subject of Classes to Topic',
  ],
];

export const BUILDS: Example[] = [
  [
    'Tell me whenever a payment is made by Cash',
    'monitor Payments where Method is Cash',
    'Card: executed.',
    'say The card was approved, and the monitor is on.',
  ],
  [
    'Create a dashboard showing how many pupils we have',
    'dashboard with count Pupils',
    'Result:\nname = "count of Pupils"',
    'say It is saved as a draft.',
  ],
  [
    'Add an assistant called Bursar for questions about payments',
    'assistant named Bursar',
    'Result: none',
    'say It is saved as a draft.',
  ],
  ['Make a monitor for pupils with an Age under 5', 'monitor Pupils where Age is below 5'],
  ['I want the total salary of teachers on a dashboard', 'dashboard with total salary of teachers'],
  [
    'Raise an alert if the Amount of a payment exceeds 900',
    'monitor Payments where Amount is above 900',
  ],
  ['Chart the pupils per town', 'dashboard with count Pupils by Town'],
  ['Make me a helper that knows the timetable. Call it Tutor.', 'assistant named Tutor'],
  [
    'Save a workflow called Tidy that trims Note in Payments',
    'workflow named Tidy\ntrim Note of Payments',
    'Result:\nname = "Tidy"',
    'say It is saved as a draft.',
  ],
  ['Watch for teachers whose role is temp', 'monitor teachers where role is temp'],
  [
    'I need a workflow to hide the phone of teachers and rename Town to City. Name it Yearly.',
    'workflow named Yearly\nhide phone of teachers\nrename Town of Pupils to City',
  ],
  ['New dashboard: average Amount of Payments', 'dashboard with average Amount of Payments'],
];

export const EXTRACTIONS: Example[] = [
  [
    'Extract the supplier from the invoices into Suppliers',
    'extract supplier into Suppliers',
    'Card: executed.',
    'say The card was approved, and the rows are on a branch.',
  ],
  [
    'Make a table Trips out of the documents, with date and cost',
    'extract date and cost into Trips',
  ],
  [
    'Go through the minutes and collect each speaker in a type called Speakers',
    'extract speaker into Speakers',
  ],
  [
    'Get the room, teacher and time from all files. Name it Lessons.',
    'extract room and teacher and time into Lessons',
  ],
  ['I want a new table Authors holding the author of every essay', 'extract author into Authors'],
];
