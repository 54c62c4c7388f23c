/** How go-yaml v2, and then kubectl's step through JSON, read unquoted text. */

/** As go-yaml gives it: every integer is a bigint, and a float is a number. */
export type Scalar = null | boolean | number | bigint | string;

const WORDS = new Map<string, Scalar>(
  (
    [
      [true, 'y Y yes Yes YES true True TRUE on On ON'],
      [false, 'n N no No NO false False FALSE off Off OFF'],
      [null, ' ~ null Null NULL'],
      [NaN, '.nan .NaN .NAN'],
      [Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'],
      [-Infinity, '-.inf -.Inf -.INF'],
    ] as const
  ).flatMap(([value, words]) => words.split(' ').map((word) => [word, value] as const)),
);

const INTEGER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
// After a leading dot Go's own rule holds: an underscore stands only between two digits.
const DOT_FLOAT = /^\.\d+(?:_\d+)*(?:e[-+]?\d+(?:_\d+)*)?$/i;
const LONGEST_NUMBER = 4096;

export const isInt64 = (value: bigint) => BigInt.asIntN(64, value) === value;

function parseInteger(text: string): bigint | undefined {
  // go-yaml also takes the sign after the prefix of a binary number.
  const [, sign, digits] = INTEGER.exec(text.replace(/^0b([-+])/, '$10b')) ?? [];
  if (digits === undefined) return undefined;
  const magnitude = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -magnitude : magnitude;
  return isInt64(value) || (sign === '' && value < 2n ** 64n) ? value : undefined;
}

export function resolvePlain(text: string): Scalar {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  // A number starts with a sign, a dot or a digit, all of which come before the colon.
  if (text.length > LONGEST_NUMBER || text >= ':' || !/^[-+.\d]/.test(text)) return text;
  if (text.startsWith('.') && !DOT_FLOAT.test(text)) return text;
  const digits = text.replaceAll('_', '');
  const integer = parseInteger(digits);
  if (integer !== undefined) return integer;
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}

/** kubectl keeps an int64 exact, and writes any other number as the shortest text of a float. */
export function toJsonNumber(value: number | bigint): number | bigint {
  const float = Number(value);
  if (Number.isSafeInteger(float)) return float + 0;
  if (typeof value === 'bigint' && isInt64(value)) return value;
  return Number.isInteger(float) && Math.abs(float) < 1e21 ? BigInt(String(float)) : float;
}

/** Go's `%g` of a 32-bit float. */
function floatKey(value: number): string {
  const single = Math.fround(value);
  if (Number.isNaN(single)) return '.nan';
  if (!Number.isFinite(single)) return single > 0 ? '.inf' : '-.inf';
  if (Object.is(single, -0)) return '-0';
  let decimals = 0;
  while (Math.fround(Number(single.toExponential(decimals))) !== single) decimals++;
  const shortest = single.toExponential(decimals);
  const exponent = Number(shortest.split('e')[1]);
  if (exponent >= -4 && exponent < 6) return String(Number(shortest));
  return shortest.replace(/(?<=e[-+])\d$/, '0$&');
}

/** Undefined for the keys that kubectl refuses. */
export function toJsonKey(key: Scalar): string | undefined {
  if (key === null || (typeof key === 'bigint' && !isInt64(key))) return undefined;
  return typeof key === 'number' ? floatKey(key) : String(key);
}
