// Impulse responses of recursive filters, from which their memory is read.

type Complex = readonly [re: number, im: number];

/** A filter that has not died away after this many rows is taken never to. */
const MAX_ROWS = 200_000;
/** It has died away when a whole block of rows holds less than this share of the weight so far. */
const NEGLIGIBLE = 1e-12;

const add = (a: Complex, b: Complex): Complex => [a[0] + b[0], a[1] + b[1]];
const subtract = (a: Complex, b: Complex): Complex => [a[0] - b[0], a[1] - b[1]];
const multiply = (a: Complex, b: Complex): Complex => [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]];
const scale = (a: Complex, factor: number): Complex => [a[0] * factor, a[1] * factor];
const polar = (size: number, angle: number): Complex => [size * Math.cos(angle), size * Math.sin(angle)];
const divide = (a: Complex, b: Complex): Complex => scale(multiply(a, [b[0], -b[1]]), 1 / (b[0] ** 2 + b[1] ** 2));
const root = (a: Complex): Complex => polar(Math.sqrt(Math.hypot(...a)), Math.atan2(a[1], a[0]) / 2);

const ONE: Complex = [1, 0];

/** Feeds an impulse to a filter until it dies away, or returns nothing if it does not. */
function respond(filter: (input: number) => number, order: number): number[] | undefined {
  const response: number[] = [];
  let total = 0;
  for (let block = 64 + order; response.length < MAX_ROWS; block *= 2) {
    let recent = 0;
    for (let row = 0; row < block; row++) {
      const output = filter(response.length === 0 ? 1 : 0);
      response.push(output);
      recent += Math.abs(output);
    }
    total += recent;
    if (!Number.isFinite(total)) return undefined;
    if (recent <= NEGLIGIBLE * total) return response;
  }
  return undefined;
}

export function responseOfCoefficients(b: readonly number[], a: readonly number[]): number[] | undefined {
  const outputs: number[] = [];
  return respond(() => {
    const row = outputs.length;
    let sum = b[row] ?? 0;
    for (let back = 1; back < a.length; back++) sum -= (a[back] ?? 0) * (outputs[row - back] ?? 0);
    outputs.push(sum / (a[0] ?? 1));
    return outputs[row] ?? 0;
  }, b.length);
}

export type Band = 'lowpass' | 'highpass' | 'bandpass' | 'bandstop';

/** A filter as one pole and one zero after another. */
export type Design = readonly { readonly pole: Complex; readonly zero: Complex }[];

/** `edges` are fractions of the Nyquist frequency. With a `ripple` in dB it is Chebyshev's first kind; without, Butterworth. */
export function designOf(order: number, band: Band, edges: readonly number[], ripple?: number): Design {
  const [low = NaN, high = low] = edges.map((edge) => Math.tan((Math.PI * edge) / 2));
  const centre = Math.sqrt(low * high);
  const squash = ripple === undefined ? undefined : Math.asinh(1 / Math.sqrt(10 ** (ripple / 10) - 1)) / order;
  const prototype = Array.from({ length: order }, (_, k): Complex => {
    const [re, im] = polar(1, (Math.PI * (2 * k + order + 1)) / (2 * order));
    return squash === undefined ? [re, im] : [re * Math.sinh(squash), im * Math.cosh(squash)];
  });
  const analogue = prototype.flatMap((pole) => {
    const turned = band === 'highpass' || band === 'bandstop' ? divide(ONE, pole) : pole;
    if (band === 'lowpass' || band === 'highpass') return [scale(turned, low)];
    const half = scale(turned, (high - low) / 2);
    const spread = root(subtract(multiply(half, half), [centre ** 2, 0]));
    return [add(half, spread), subtract(half, spread)];
  });
  const zeroAt = (at: number): Complex => {
    const side = at % 2 === 0 ? 1 : -1;
    if (band === 'bandstop') return polar(1, side * 2 * Math.atan(centre));
    return [band === 'lowpass' ? -1 : band === 'highpass' ? 1 : side, 0];
  };
  return analogue.map((pole, at) => ({ pole: divide(add(ONE, pole), subtract(ONE, pole)), zero: zeroAt(at) }));
}

/** The share of a result that rounding can take, once the poles are multiplied out into one denominator. */
export function roundingOf(design: Design): number {
  const denominatorAt = (point: Complex): number =>
    design.reduce((product, { pole }) => product * Math.hypot(...subtract(point, pole)), 1);
  const least = Math.min(...design.map(({ pole: [re, im] }) => denominatorAt(polar(1, Math.atan2(im, re)))));
  return (Number.EPSILON * 2 ** design.length) / least;
}

export function responseOfDesign(design: Design): number[] | undefined {
  const sections = design.map((section) => ({ ...section, held: scale(ONE, 0) }));
  return respond((input) => {
    let value: Complex = [input, 0];
    for (const section of sections) {
      const output = add(value, section.held);
      section.held = subtract(multiply(section.pole, output), multiply(section.zero, value));
      value = output;
    }
    return value[0];
  }, design.length);
}

function totalWeight(response: readonly number[]): number {
  return response.reduce((sum, weight) => sum + Math.abs(weight), 0);
}

/** The largest share of the weight that a single row has. */
export function paceOf(response: readonly number[]): number {
  return response.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) / totalWeight(response) || 1;
}

/** Whether it keeps the level of the readings, as a low-pass filter does. */
export function keepsLevel(response: readonly number[]): boolean {
  return Math.abs(response.reduce((sum, weight) => sum + weight, 0)) > totalWeight(response) / 10;
}

/** The rows after which no more than this share of the weight is left. */
export function memoryOf(response: readonly number[], share: number): number {
  const allowed = share * totalWeight(response);
  let rows = response.length - 1;
  let left = Math.abs(response[rows] ?? 0);
  while (rows > 0 && left <= allowed) left += Math.abs(response[--rows] ?? 0);
  return rows;
}
