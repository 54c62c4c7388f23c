import { fullTime } from '../history/words.ts';
import { ago } from '../ownership/words.ts';

export function When({ time }: { time: string }) {
  return (
    <time dateTime={time} title={fullTime(time)} style={{ position: 'relative' }}>
      {ago(time)}
    </time>
  );
}
