/** Made-up schemas in different naming habits, each with columns that only look like references. */

let seed = 1;
function below(limit) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % limit;
}

const serial =
  (first = 1, step = 1) =>
  (row) =>
    first + row * step;
const coded = (prefix) => (row) => `${prefix}${String(row + 1).padStart(4, '0')}`;
const label = (word) => (row) => `${word} ${row + 1}`;
const between = (least, most) => () => least + below(most - least + 1);
const oneOf =
  (...values) =>
  () =>
    values[below(values.length)];
const day = (row) => new Date(Date.UTC(2023, 0, 1 + row)).toISOString().slice(0, 10);
const someDay = () => day(below(300));
const money = () => (below(90_000) / 100).toFixed(2);
const uuid = () =>
  [8, 4, 4]
    .map((size) =>
      below(2 ** 30)
        .toString(16)
        .padStart(8, 'a')
        .slice(-size),
    )
    .join('-');

const key = (make) => ({ ...(typeof make === 'function' ? { make } : make), isKey: true });
/** A reference to `Type.column`: at random, to the first `among`, or to the row that `at` picks. */
const ref = (to, options = {}) => ({ to, ...options });

export const SCHEMAS = {
  'plain ids and snake case': {
    users: [
      40,
      {
        id: key(serial()),
        name: label('User'),
        age: between(18, 40),
        team_id: ref('teams.id'),
        manager_id: ref('users.id', { among: 5, empty: 0.1 }),
      },
    ],
    teams: [6, { id: key(serial()), name: label('Team'), floor: between(1, 6) }],
    categories: [
      12,
      {
        id: key(serial()),
        title: label('Topic'),
        parent_id: ref('categories.id', { among: 3, empty: 0.3 }),
      },
    ],
    ticket_statuses: [4, { id: key(serial()), name: label('State') }],
    tickets: [
      400,
      {
        id: key(serial()),
        category_id: ref('categories.id'),
        status_id: ref('ticket_statuses.id'),
        created_by: ref('users.id'),
        assignee_id: ref('users.id', { empty: 0.2 }),
        priority: between(1, 4),
        reopened: between(0, 1),
        comments_count: between(1, 12),
        external_id: serial(70_001),
      },
    ],
    comments: [
      900,
      {
        id: key(serial()),
        ticket_id: ref('tickets.id'),
        author_id: ref('users.id'),
        rating: between(1, 5),
        tenant_id: between(1, 2),
      },
    ],
    tags: [15, { id: key(serial()), slug: coded('t') }],
    tags_tickets: [
      300,
      {
        tag_id: key(ref('tags.id', { at: (row) => row % 15 })),
        ticket_id: key(ref('tickets.id', { at: (row) => row >> 1 })),
      },
    ],
    user_profiles: [
      30,
      { user_id: key(ref('users.id', { at: (row) => row })), theme: oneOf('light', 'dark') },
    ],
  },
  'prefixed columns and glued words': {
    region: [5, { r_regionkey: key(serial(0)), r_name: label('Region') }],
    nation: [
      25,
      {
        n_nationkey: key(serial(0)),
        n_name: label('Nation'),
        n_regionkey: ref('region.r_regionkey'),
      },
    ],
    customer: [
      150,
      { c_custkey: key(serial()), c_nationkey: ref('nation.n_nationkey'), c_acctbal: money },
    ],
    supplier: [10, { s_suppkey: key(serial()), s_nationkey: ref('nation.n_nationkey') }],
    part: [200, { p_partkey: key(serial()), p_size: between(1, 50), p_name: label('Part') }],
    orders: [
      500,
      {
        o_orderkey: key(serial(1, 4)),
        o_custkey: ref('customer.c_custkey'),
        o_shippriority: between(0, 4),
      },
    ],
    lineitem: [
      1500,
      {
        l_orderkey: key(ref('orders.o_orderkey', { at: (row) => Math.floor(row / 3) })),
        l_linenumber: key((row) => (row % 3) + 1),
        l_partkey: ref('part.p_partkey'),
        l_suppkey: ref('supplier.s_suppkey'),
        l_quantity: between(1, 50),
      },
    ],
  },
  'capitals and abbreviations': {
    TBL_DEPARTMENTS: [
      4,
      { DEPTNO: key(serial(10, 10)), DNAME: label('Dept'), LOC_CD: ref('TBL_LOCATIONS.CODE') },
    ],
    TBL_LOCATIONS: [7, { CODE: key(coded('L')), TOWN: label('Town') }],
    TBL_EMPLOYEES: [
      60,
      {
        EMPNO: key(serial(7001, 7)),
        MGR: ref('TBL_EMPLOYEES.EMPNO', { among: 8, empty: 0.05 }),
        SAL: between(800, 9000),
        DEPTNO: ref('TBL_DEPARTMENTS.DEPTNO'),
      },
    ],
    TBL_PROJECTS: [
      20,
      { PRJ_ID: key(serial()), RESPEMP: ref('TBL_EMPLOYEES.EMPNO'), PHASE: between(1, 4) },
    ],
    TBL_SALARIES: [
      180,
      {
        EMPNO: key(ref('TBL_EMPLOYEES.EMPNO', { at: (row) => row % 60 })),
        FROM_DATE: key((row) => day(Math.floor(row / 60))),
        SALARY: serial(40_000, 13),
      },
    ],
    TBL_HOURS: [
      300,
      {
        ENTRY: key(serial()),
        PROJ: ref('TBL_PROJECTS.PRJ_ID'),
        EMP_NO: ref('TBL_EMPLOYEES.EMPNO'),
        HOURS: between(1, 20),
      },
    ],
  },
  'natural keys and names that differ': {
    airports: [
      30,
      {
        faa: key(coded('A')),
        name: label('Airport'),
        tz: between(1, 8),
        country: ref('countries.name'),
      },
    ],
    countries: [9, { id: key(serial()), name: label('Land'), iso: coded('C') }],
    airlines: [
      8,
      { carrier: key(coded('K')), name: label('Airline'), country_code: ref('countries.iso') },
    ],
    planes: [80, { tailnum: key(coded('N')), engines: between(1, 4), seats: between(2, 80) }],
    flights: [
      700,
      {
        flight_id: key(uuid),
        month: between(1, 9),
        carrier: ref('airlines.carrier'),
        origin: ref('airports.faa', { among: 3 }),
        dest: ref('airports.faa'),
        tailnum: ref('planes.tailnum', { orphans: 0.1 }),
        gate: between(1, 9),
      },
    ],
    weather: [
      90,
      {
        station: key(ref('airports.faa', { at: (row) => row % 3 })),
        date: key((row) => day(Math.floor(row / 3))),
        wind: between(1, 30),
      },
    ],
    bookings: [
      200,
      { pnr: key(coded('B')), outbound: ref('flights.flight_id'), passengers: between(1, 6) },
    ],
  },
  'German, typed with spaces': {
    Kunden: [
      50,
      {
        'Kunden-Nr.': key(serial(1001)),
        Firma: label('Firma'),
        Betreuer: ref('Mitarbeiter.Personalnummer'),
      },
    ],
    Mitarbeiter: [
      9,
      {
        Personalnummer: key(coded('0')),
        Vorgesetzter: ref('Mitarbeiter.Personalnummer', { among: 2, empty: 0.2 }),
      },
    ],
    Artikel: [35, { Artikelnummer: key(serial()), Bestand: between(1, 35), Preis: money }],
    Aufträge: [
      120,
      { 'Auftrag Nr': key(serial()), Kunde: ref('Kunden.Kunden-Nr.'), Datum: someDay },
    ],
    Positionen: [
      360,
      {
        'Auftrag Nr': key(ref('Aufträge.Auftrag Nr', { at: (row) => Math.floor(row / 3) })),
        Pos: key((row) => (row % 3) + 1),
        Artikel: ref('Artikel.Artikelnummer'),
        Menge: between(1, 9),
      },
    ],
  },
  'a star, and a link of two parts': {
    DimDate: [200, { DateKey: key((row) => day(row).replaceAll('-', '')), Quarter: between(1, 4) }],
    DimStore: [12, { StoreKey: key(serial()), StoreName: label('Store'), Tills: between(1, 12) }],
    DimProduct: [
      70,
      { ProductKey: key(serial()), ProductAlternateKey: coded('P'), ColourId: between(1, 5) },
    ],
    FactSales: [
      800,
      {
        SalesId: key(serial()),
        OrderDateKey: ref('DimDate.DateKey'),
        ShipDateKey: ref('DimDate.DateKey'),
        StoreKey: ref('DimStore.StoreKey'),
        ProductKey: ref('DimProduct.ProductKey'),
        Units: between(1, 12),
      },
    ],
    Shelves: [
      36,
      {
        StoreKey: key(ref('DimStore.StoreKey', { at: (row) => row % 12 })),
        ShelfNo: key((row) => Math.floor(row / 12) + 1),
      },
    ],
    Checks: [
      100,
      { CheckId: key(serial()), StoreKey: between(1, 12), ShelfNo: between(1, 3) },
      ['Checks.StoreKey+ShelfNo > Shelves.StoreKey+ShelfNo'],
    ],
  },
  'a school with roles': {
    Teacher: [
      14,
      { TeacherID: key(serial()), Name: label('Teacher'), YearsOfService: between(1, 14) },
    ],
    Student: [
      220,
      { StudentID: key(serial()), Advisor: ref('Teacher.TeacherID'), Grade: between(7, 12) },
    ],
    ClassRoom: [10, { RoomID: key(serial()), Seats: between(5, 10) }],
    Course: [
      25,
      {
        CourseID: key(serial()),
        TaughtBy: ref('Teacher.TeacherID'),
        HomeRoomID: ref('ClassRoom.RoomID'),
        Credits: between(1, 5),
        PrerequisiteID: ref('Course.CourseID', { among: 9, empty: 0.5 }),
      },
    ],
    Enrolment: [
      660,
      {
        StudentID: key(ref('Student.StudentID', { at: (row) => Math.floor(row / 3) })),
        CourseID: key(ref('Course.CourseID', { at: (row) => row % 25 })),
        Mark: between(1, 10),
      },
    ],
  },
  'lower case run together, with flags and gaps': {
    productlines: [7, { productline: key(label('Line')), blurb: label('About') }],
    products: [
      60,
      {
        productcode: key(coded('S')),
        productline: ref('productlines.productline'),
        instock: between(1, 60),
      },
    ],
    activities: [8, { activityid: key((row) => (row === 7 ? 999 : row + 1)), name: label('Task') }],
    seasons: [12, { year: key(serial(2010)), theme: label('Theme') }],
    order_types: [3, { id: key(serial()), name: label('Kind') }],
    payment_types: [4, { id: key(serial()), name: label('Means') }],
    clients: [
      90,
      {
        clientnumber: key(serial(101)),
        active: oneOf(1, 1, 1, 1, 1, 0),
        weekday: between(1, 7),
        lastname: label('Name'),
        referredby: ref('clients.clientnumber', { among: 20, empty: 0.6 }),
      },
    ],
    orders: [
      250,
      {
        ordernumber: key(serial()),
        clientnumber: ref('clients.clientnumber'),
        type_id: ref('order_types.id'),
        year: ref('seasons.year'),
        courier_id: between(101, 104),
      },
    ],
    payments: [
      200,
      {
        id: key(serial()),
        ordernumber: ref('orders.ordernumber'),
        type_id: ref('payment_types.id', { among: 3 }),
      },
    ],
    orderdetails: [
      750,
      {
        ordernumber: key(ref('orders.ordernumber', { at: (row) => Math.floor(row / 3) })),
        productcode: key(ref('products.productcode', { at: (row) => row % 60 })),
        orderlinenumber: (row) => (row % 3) + 1,
      },
    ],
  },
};

/** The CSV of each table, with the keys and links that it was made from. */
export function buildSchema(schema) {
  seed = 1;
  const made = new Map();
  function valuesOf(path) {
    const [table, column] = path.split(/\.(.*)/);
    const [rows, columns] = schema[table];
    const { make, to, at, among, empty = 0, orphans = 0 } = key(columns[column]);
    function refer(row) {
      const targets = valuesOf(to);
      if (below(100) < empty * 100) return '';
      if (below(100) < orphans * 100) return `gone${row}`;
      return targets[at ? at(row) : below(among ?? targets.length)];
    }
    if (!made.has(path))
      made.set(
        path,
        Array.from({ length: rows }, (_unused, row) => (make ?? refer)(row)),
      );
    return made.get(path);
  }
  const [files, keys, links] = [{}, {}, []];
  for (const [table, [rows, columns, moreLinks = []]] of Object.entries(schema)) {
    const names = Object.keys(columns);
    const lines = Array.from({ length: rows }, (_unused, row) =>
      names.map((name) => valuesOf(`${table}.${name}`)[row]),
    );
    files[`${table}.csv`] = [names, ...lines].join('\n');
    keys[table] = names.filter((name) => columns[name].isKey);
    const referring = names.filter((name) => columns[name].to);
    links.push(...referring.map((name) => `${table}.${name} > ${columns[name].to}`), ...moreLinks);
  }
  return { files, keys, links };
}

export function linkText({ from, to }) {
  return [from, to].map(({ type, properties }) => `${type}.${properties.join('+')}`).join(' > ');
}
