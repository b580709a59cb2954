function changed(value) {
  if (typeof value === 'number') return value + 1;
  if (typeof value === 'boolean') return !value;
  if (typeof value !== 'string' || value === '') return 'x';
  const at = value.length >> 1;
  return value.slice(0, at) + (value[at] === 'a' ? 'b' : 'a') + value.slice(at + 1);
}

/** Every copy of a JSON value in which one thing is changed, dropped, swapped, repeated or added. */
export function* changesTo(value, where = '$') {
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      const here = `${where}[${index}]`;
      yield [`drop ${here}`, value.toSpliced(index, 1)];
      yield [`replay ${here}`, value.toSpliced(index, 0, item)];
      const next = value[index + 1];
      if (next !== undefined && JSON.stringify(next) !== JSON.stringify(item)) {
        yield [`swap ${here}`, value.toSpliced(index, 2, next, item)];
      }
      for (const [what, copy] of changesTo(item, here)) yield [what, value.with(index, copy)];
    }
  } else if (typeof value === 'object' && value !== null) {
    yield [`add to ${where}`, { ...value, added: 1 }];
    for (const [key, item] of Object.entries(value)) {
      const here = `${where}.${key}`;
      yield [`drop ${here}`, { ...value, [key]: undefined }];
      for (const [what, copy] of changesTo(item, here)) yield [what, { ...value, [key]: copy }];
    }
  } else {
    yield [`change ${where}`, changed(value)];
  }
}
