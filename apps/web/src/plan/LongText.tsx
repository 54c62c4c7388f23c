import { useState } from 'react';
import classes from './details.module.css';
import { number } from './words.ts';

const EDGE = 300;

/** Text whose middle is folded if it is long: one value can be a megabyte. */
export function LongText({ text }: { text: string }) {
  const [isOpen, setOpen] = useState(false);
  if (isOpen || text.length <= 3 * EDGE) return text;
  return (
    <>
      {text.slice(0, EDGE)}
      <button type="button" className={classes.ellipsis} onClick={() => setOpen(true)}>
        {number(text.length - 2 * EDGE)} more characters
      </button>
      {text.slice(-EDGE)}
    </>
  );
}
