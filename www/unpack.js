// The wasm is in the page as LZMA in base 85, which is 30% smaller than gzip in base 64.
// Browsers can decode neither. build.rs writes both.

/** Digits run from `(` to `}` and leave out `<`. Five of them are four bytes. @param {string} text */
function fromBase85(text) {
  const view = new DataView(new ArrayBuffer((text.length / 5) * 4));
  for (let group = 0; group < text.length / 5; group++) {
    let value = 0;
    for (let at = group * 5; at < group * 5 + 5; at++) value = value * 85 + text.charCodeAt(at) - (text[at] > "<" ? 41 : 40);
    view.setUint32(group * 4, value);
  }
  return new Uint8Array(view.buffer);
}

/** Reads the `.lzma` format with lc = 3, lp = 0, pb = 0 and the size in its header. @param {Uint8Array} packed */
function fromLzma(packed) {
  const header = new DataView(packed.buffer);
  const out = new Uint8Array(header.getUint32(5, true));
  // The range decoder. `code` is an unsigned 32-bit number kept in a signed one, like `range`.
  let [read, range, code] = [18, -1, header.getInt32(14)];
  const refill = () => {
    if (range >>> 24 === 0) {
      range <<= 8;
      code = (code << 8) | packed[read++];
    }
  };
  const model = (/** @type {number} */ size) => new Uint16Array(size).fill(1024);
  /** @param {Uint16Array} odds @param {number} at */
  const bit = (odds, at) => {
    const bound = Math.imul(range >>> 11, odds[at]);
    const one = code >>> 0 >= bound >>> 0 ? 1 : 0;
    range = one ? (range - bound) | 0 : bound;
    code = one ? (code - bound) | 0 : code;
    odds[at] += one ? -(odds[at] >> 5) : (2048 - odds[at]) >> 5;
    refill();
    return one;
  };
  /** A number of `bits` bits, highest first. @param {Uint16Array} odds @param {number} base @param {number} bits */
  const tree = (odds, base, bits) => {
    let node = 1;
    while (node < 1 << bits) node = node * 2 + bit(odds, base + node);
    return node - (1 << bits);
  };
  /** The same, lowest first. @param {Uint16Array} odds @param {number} base @param {number} bits */
  const reversed = (odds, base, bits) => {
    const value = tree(odds, base, bits);
    let result = 0;
    for (let at = 0; at < bits; at++) result = result * 2 + ((value >> at) & 1);
    return result;
  };
  const length = (/** @type {Uint16Array} */ odds) => (!bit(odds, 0) ? tree(odds, 8, 3) : !bit(odds, 1) ? 8 + tree(odds, 16, 3) : 16 + tree(odds, 24, 8));
  const [literals, choices, slots, middles, lows, matchLengths, repeatLengths] = [0x300 << 3, 72, 256, 128, 16, 280, 280].map(model);
  /** @param {number} size */
  const distance = (size) => {
    const slot = tree(slots, Math.min(size, 3) * 64, 6);
    if (slot < 4) return slot;
    const [bits, base] = [(slot >> 1) - 1, (2 | (slot & 1)) << ((slot >> 1) - 1)];
    if (slot < 14) return base + reversed(middles, base - slot, bits);
    let direct = 0;
    for (let count = 4; count < bits; count++) {
      range >>>= 1;
      const one = code >>> 0 >= range ? 1 : 0;
      code = (code - one * range) | 0;
      direct = direct * 2 + one;
      refill();
    }
    return base + direct * 16 + reversed(lows, 0, 4);
  };

  // `state` tells what the last few packets were; `recent` holds the last four distances.
  const recent = [0, 0, 0, 0];
  for (let at = 0, state = 0; at < out.length; ) {
    if (!bit(choices, state)) {
      const base = at && (out[at - 1] >> 5) * 0x300;
      let node = 1;
      // After a match, the byte that would have continued it is the context for as long as it agrees.
      for (let expected = state < 7 ? -1 : out[at - recent[0] - 1], shift = 7; shift >= 0; shift--) {
        const guess = expected < 0 ? -1 : (expected >> shift) & 1;
        const one = bit(literals, base + (guess + 1) * 256 + node);
        node = node * 2 + one;
        if (one !== guess) expected = -1;
      }
      out[at++] = node;
      state = state < 4 ? 0 : state < 10 ? state - 3 : state - 6;
      continue;
    }
    let size = 1;
    if (!bit(choices, 12 + state)) {
      size = 2 + length(matchLengths);
      recent.copyWithin(1, 0, 3)[0] = distance(size - 2);
      state = state < 7 ? 7 : 10;
    } else {
      const which = !bit(choices, 24 + state) ? 0 : !bit(choices, 36 + state) ? 1 : 2 + bit(choices, 48 + state);
      const isLong = which > 0 || bit(choices, 60 + state);
      const chosen = recent[which];
      recent.copyWithin(1, 0, which)[0] = chosen;
      if (isLong) size = 2 + length(repeatLengths);
      state = state >= 7 ? 11 : isLong ? 8 : 9;
    }
    for (const end = at + size; at < end; at++) out[at] = out[at - recent[0] - 1];
  }
  return out;
}
