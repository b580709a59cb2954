import { splitInvisible } from '../text/split-invisible.ts';

/** Text that a stranger may have written, with each invisible character shown by its code. */
export function Exact({ children }: { children: string }) {
  return (
    <bdi>
      {splitInvisible(children).map((piece, index) =>
        'text' in piece ? (
          piece.text
        ) : (
          <span key={index} className="invisible-character" title="An invisible character">
            {piece.codePoint}
          </span>
        ),
      )}
    </bdi>
  );
}
