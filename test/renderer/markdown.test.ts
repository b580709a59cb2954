import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from '../../renderer/drawer/markdown.tsx';

test("a model's Markdown holds no HTML, image or live link", () => {
  const reply =
    '**Done** <img src=x> ![chart](http://a.example/c.png) [here](http://a.example) www.a.example';
  const html = renderToStaticMarkup(createElement(Markdown, null, reply));
  expect(html).toContain('<strong>Done</strong>');
  expect(html).not.toMatch(/<(a|img|link)\b|href=/);
});
