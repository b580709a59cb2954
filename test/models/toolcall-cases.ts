import { readFileSync } from 'node:fs';

const FOLDER = '../shared/data/toolcalls';
const TYPES = { dict: 'object', float: 'number', tuple: 'array', any: undefined };

const lines = (file) => readFileSync(`${FOLDER}/${file}`, 'utf8').trim().split('\n');

/** The Berkeley Function Calling Leaderboard's simple cases, with Python's type names made JSON's. */
export function toolCallCases() {
  const answers = lines('possible_answer/BFCL_v4_simple_python.json').map((line) =>
    JSON.parse(line),
  );
  const rename = (key, value) =>
    key === 'type' && Object.hasOwn(TYPES, value) ? TYPES[value] : value;
  return lines('BFCL_v4_simple_python.json').map((line, index) => {
    const {
      id,
      question,
      function: [{ description, parameters }],
    } = JSON.parse(line, rename);
    const [accepted] = Object.values(answers[index].ground_truth[0]);
    return { id, request: question[0][0].content, description, schema: parameters, accepted };
  });
}

/** `accepted` lists the values that each parameter may have. An empty string lets it be left out. */
export function isAccepted(given, accepted) {
  if (Array.isArray(accepted)) {
    return (
      given?.length === accepted.length && accepted.every((item, at) => isAccepted(given[at], item))
    );
  }
  if (typeof accepted === 'string')
    return typeof given === 'string' && given.toLowerCase() === accepted.toLowerCase();
  if (typeof accepted !== 'object' || accepted === null) return given === accepted;
  const keys = Object.keys({ ...given, ...accepted });
  return keys.every((key) =>
    [accepted[key] ?? []].flat().some((value) => isAccepted(given?.[key] ?? '', value)),
  );
}
