// The places along an axis: where each lies, and which get a tick.
/* exported scaleOfHeap, scaleOfLayer, scaleOfPoints */
"use strict";

/**
 * @typedef {{place: number, label: string}} Tick
 *
 * @typedef {object} Numbering
 * @property {string} suffix What the caption must add, if the labels count from a large number.
 * @property {string[]} samples About the widest labels.
 * @property {(from: number, to: number, finest: number) => Generator<Tick[]>} choices Ever sparser ticks, with no end.
 */

/** With more digits than this, the first number goes into the caption. */
const MOST_DIGITS = 16;
const LONGEST_NAME = 20;

/** 1, 2 and 5 times each power of ten, from about `finest` on. @param {number} finest @returns {Generator<[number, number]>} */
function* decimalGaps(finest) {
  for (let exponent = Math.floor(Math.log10(finest)); ; exponent++) for (const digit of [1, 2, 5]) yield [digit, exponent];
}

/** @param {number} first @param {number} last @param {number} gap @returns {number[]} */
function steps(first, last, gap) {
  return Array.from({ length: Math.max(0, Math.floor((last - first) / gap) + 1) }, (_, number) => first + number * gap);
}

/** @param {string[]} names @returns {Numbering} */
function byName(names) {
  const label = (/** @type {number} */ place) => (names[place].length > LONGEST_NAME ? `${names[place].slice(0, LONGEST_NAME - 1)}…` : names[place]);
  return {
    suffix: "",
    samples: [label(names.reduce((longest, name, place) => (name.length > names[longest].length ? place : longest), 0))],
    *choices(from, to, finest) {
      for (const [digit, exponent] of decimalGaps(Math.max(finest, 1))) {
        const gap = digit * 10 ** exponent;
        yield steps(Math.ceil(from / gap) * gap, to, gap).map((place) => ({ place, label: label(place) }));
      }
    },
  };
}

/** @param {bigint} first @param {bigint} step @param {number} last The last place. @param {boolean} isBinary @returns {Numbering} */
function byInteger(first, step, last, isBinary) {
  const taken = String(first).length > MOST_DIGITS ? first : 0n;
  const label = (/** @type {bigint} */ place) => String(first - taken + step * place);
  return {
    suffix: taken > 0n ? ` − ${taken}` : taken < 0n ? ` + ${-taken}` : "",
    samples: [label(0n), label(BigInt(last))],
    *choices(from, to, finest) {
      const start = BigInt(Math.ceil(from));
      const gaps = decimalGaps(Math.max(finest, 1));
      for (let power = BigInt(Math.floor(Math.log2(Math.max(finest, 1)))); ; power++) {
        const [digit, exponent] = gaps.next().value;
        const gap = isBinary ? 1n << power : BigInt(digit) * 10n ** BigInt(exponent);
        // With a step, the ticks count from the first place.
        const toRound = (((-start - (step === 1n ? first - taken : 0n)) % gap) + gap) % gap;
        const ticks = [];
        for (let place = start + toRound; place <= to; place += gap) ticks.push({ place: Number(place), label: label(place) });
        yield ticks;
      }
    },
  };
}

/** @param {number} least @param {number} span @param {boolean} isWhole @returns {Numbering} */
function byReal(least, span, isWhole) {
  return {
    suffix: "",
    samples: isWhole ? [String(least), String(least + span)] : ["-0.000000000", String(Math.round(least)), String(Math.round(least + span))],
    *choices(from, to, finest) {
      // Floats tell no finer gap apart.
      for (const [digit, exponent] of decimalGaps(Math.max(finest, Math.abs(least + to) * 1e-14, isWhole ? 1 : 1e-300))) {
        const gap = digit * 10 ** exponent;
        const numbers = steps(Math.ceil((least + from) / gap), (least + to) / gap, 1).map((times) => Number(`${times * digit}e${exponent}`));
        yield numbers.map((number) => ({ place: number - least, label: String(number) }));
      }
    },
  };
}

/** @typedef {{least: number, step: number}} Logarithm The number at place 0, and from one place to the next. */

class Scale {
  /**
   * Its places run from 0 to `last`, and it reaches `margin` past both.
   * @param {string} caption @param {Numbering} numbering @param {number} last @param {number} margin @param {Logarithm | null} logarithm
   */
  constructor(caption, numbering, last, margin, logarithm) {
    this.numbering = numbering;
    this.last = last;
    this.logarithm = logarithm;
    /** Where the least number is 0, which has no logarithm, each counts 1 more. */
    this.unit = logarithm ? (logarithm.least || 1) / logarithm.step : 0;
    this.caption = caption + numbering.suffix + (logarithm?.least === 0 ? ", on the scale of log(1 + …)" : "");
    this.ends = [0, 1];
    this.cover(-margin, last + margin);
  }

  /** Puts these two places at its ends. @param {number} low @param {number} high */
  cover(low, high) {
    const [start, end] = [low, high].map((place) => this.warped(place));
    this.ends = start < end ? [start, end] : [start - 1, end + 1];
  }

  /** @param {number} place @returns {number} */
  warped(place) {
    return this.unit ? Math.log1p(place / this.unit) : place;
  }

  /** How far along a place lies, from 0 to 1. @param {number} place @returns {number} */
  share(place) {
    return (this.warped(place) - this.ends[0]) / (this.ends[1] - this.ends[0]);
  }

  /** @param {number} share @returns {number} */
  place(share) {
    const warped = this.ends[0] + share * (this.ends[1] - this.ends[0]);
    return this.unit ? Math.expm1(warped) * this.unit : warped;
  }

  /** First 1, 2 and 5 times each power of ten, then each power, and so on. @param {Logarithm} logarithm @returns {Generator<Tick[]>} */
  *powersOfTen({ least, step }) {
    const exponents = steps(Math.floor(Math.log10(least || 1)), Math.log10(least + this.last * step), 1);
    for (let every = 0; ; every++) {
      const chosen = exponents.filter((exponent) => every < 2 || (exponent % every === 0 && (exponent > 0 || least > 0)));
      const numbers = chosen.flatMap((exponent) => (every ? [1] : [1, 2, 5]).map((digit) => Number(`${digit}e${exponent}`)));
      yield [0, ...numbers].map((number) => ({ place: (number - least) / step, label: String(number) }));
    }
  }

  /**
   * As many round places as have room between two shares.
   * @param {number[]} shares @param {number} extent The pixels of the whole scale. @param {(label: string) => number} room
   * @returns {Tick[]}
   */
  ticks(shares, extent, room) {
    // The place at an end must not be lost to rounding.
    const slack = 0.25 / extent;
    const from = Math.max(this.place(shares[0] - slack), 0);
    const to = Math.min(this.place(shares[1] + slack), this.last);
    const pixels = Math.max((shares[1] - shares[0]) * extent, 1);
    const hasDecade = this.warped(to) - this.warped(from) > Math.LN10;
    const choices = this.logarithm && hasDecade ? this.powersOfTen(this.logarithm) : this.numbering.choices(from, to, (10 * (to - from)) / pixels);
    for (;;) {
      /** @type {Tick[]} */
      const all = choices.next().value;
      const ticks = all.filter(({ place }) => place >= from && place <= to);
      const hasRoom = (/** @type {Tick} */ tick, /** @type {number} */ before) =>
        (this.share(tick.place) - this.share(ticks[before].place)) * extent >= Math.max(room(tick.label), room(ticks[before].label));
      if (ticks.slice(1).every(hasRoom)) return ticks;
    }
  }
}

/** Each place of a map is a cell wide, and that of a dot has no width. @param {Table} table @param {number} axis @returns {Scale} */
function scaleOfHeap(table, axis) {
  const { shape, isBinary, isXLogarithmic } = table.data;
  const { caption, names, first = "0", step = "1" } = /** @type {Heap} */ (table.heapAlong(axis));
  const last = shape[shape.length - 1 - axis] - 1;
  const numbering = names ? byName(names) : byInteger(BigInt(first), BigInt(step), last, isBinary);
  const logarithm = isXLogarithmic ? { least: Number(first), step: Number(step) } : null;
  return new Scale(caption ?? "", numbering, last, shape.length > 1 ? 0.5 : 0, logarithm);
}

/** Its places are the distances from the least cell. @param {Layer} layer @param {boolean} isLogarithmic @returns {Scale} */
function scaleOfLayer(layer, isLogarithmic) {
  const { label, name, isOutcome } = layer.packed;
  const numbering = isOutcome ? byName([..."PND"]) : byInteger(layer.least, 1n, layer.spread, false);
  return new Scale(label ?? name, numbering, layer.spread, 0, isLogarithmic ? { least: Number(layer.least), step: 1 } : null);
}

/** @param {PointAxis} axis @returns {Scale} */
function scaleOfPoints({ caption, least, span, isWhole, isLogarithmic }) {
  return new Scale(caption, byReal(least, span, isWhole), span, 0, isLogarithmic ? { least, step: 1 } : null);
}
