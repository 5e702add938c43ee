//! Many numbers as text. This is the loop in which the writing of a large table spends its time.

/// What stands around each number of a run, in this order: `before`, the label, the number and `after`.
#[derive(Clone, Copy, Default)]
pub struct Layout<'a> {
    pub before: &'a [u8],
    pub label: Option<Label<'a>>,
    /// A shorter number gets spaces in front.
    pub width: usize,
    /// What the first natural numbers are written as, in place of their digits.
    pub names: &'a [&'a str],
    pub after: &'a [u8],
}

/// A count of the numbers, such as the size of a heap or the index of a term. It must stay below 2^64.
#[derive(Clone, Copy, Default)]
pub struct Label<'a> {
    pub first: u64,
    pub step: u64,
    pub width: usize,
    pub after: &'a [u8],
}

/// The four digits of each number that has no more, with zeros in front, as the bytes of a word from its lowest.
static GROUPS: [u32; GROUP as usize] = {
    let mut groups = [0; GROUP as usize];
    let mut number = 0;
    while number < GROUP as u32 {
        let digits = [number / 1000, number / 100 % 10, number / 10 % 10, number % 10];
        groups[number as usize] = digits[0] | digits[1] << 8 | digits[2] << 16 | digits[3] << 24;
        number += 1;
    }
    groups
};
const GROUP: u64 = 10_000;

/// A text of up to this many bytes is stored in one move, since a call to copy it would be the greater part of the work.
const SHORT: usize = 16;
const LONGEST_NUMBER: usize = "-9223372036854775808".len();
const NUMBERS_AT_ONCE: usize = 64;

impl Layout<'_> {
    pub fn write(&self, numbers: &[i64], out: &mut Vec<u8>) {
        let Label { first, step, width: label_width, after: between } =
            self.label.unwrap_or_default();
        let texts = [self.before, between, self.after];
        let longest_name = self.names.iter().map(|name| name.len()).fold(0, usize::max);
        let around = texts.iter().map(|text| text.len()).sum::<usize>();
        let longest = around + label_width + self.width + longest_name + 2 * LONGEST_NUMBER;
        let mut room = vec![0; NUMBERS_AT_ONCE.min(numbers.len()) * longest + SHORT];
        let [before, between, after] = texts.map(Repeated::new);
        let mut counts = (0..).map(|place| first + step * place);
        for numbers in numbers.chunks(NUMBERS_AT_ONCE) {
            let mut draft = Draft { room: &mut room, length: 0 };
            for (&number, count) in numbers.iter().zip(&mut counts) {
                draft.repeated(&before);
                if self.label.is_some() {
                    draft.natural(count, label_width);
                    draft.repeated(&between);
                }
                match u64::try_from(number) {
                    Ok(small) if small < self.names.len() as u64 => {
                        draft.padded(self.names[small as usize].as_bytes(), self.width)
                    }
                    Ok(natural) => draft.natural(natural, self.width),
                    Err(_) => {
                        draft.padded(itoa::Buffer::new().format(number).as_bytes(), self.width)
                    }
                }
                draft.repeated(&after);
            }
            out.extend_from_slice(&draft.room[..draft.length]);
        }
    }
}

/// A text, and its first bytes in an array.
struct Repeated<'a>(&'a [u8], [u8; SHORT]);

impl<'a> Repeated<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self(text, std::array::from_fn(|place| text.get(place).copied().unwrap_or(0)))
    }
}

/// Text with room to spare. A store may run past its end, since the next one overwrites that.
struct Draft<'a> {
    room: &'a mut [u8],
    length: usize,
}

impl Draft<'_> {
    #[inline(always)]
    fn store<const BYTES: usize>(&mut self, bytes: [u8; BYTES], kept: usize) {
        self.room[self.length..][..BYTES].copy_from_slice(&bytes);
        self.length += kept;
    }

    #[inline(always)]
    fn repeated(&mut self, &Repeated(text, start): &Repeated) {
        if text.len() <= SHORT { self.store(start, text.len()) } else { self.padded(text, 0) }
    }

    #[inline(always)]
    fn padded(&mut self, text: &[u8], width: usize) {
        let spaces = width.saturating_sub(text.len());
        self.room[self.length..][..spaces].fill(b' ');
        self.room[self.length + spaces..][..text.len()].copy_from_slice(text);
        self.length += spaces + text.len();
    }

    /// Up to eight digits are put together in one word.
    #[inline(always)]
    fn natural(&mut self, number: u64, width: usize) {
        const LANES: usize = size_of::<u64>();
        const IN_EACH_LANE: u64 = u64::MAX / 0xff;
        if number >= GROUP * GROUP || width > LANES {
            return self.padded(itoa::Buffer::new().format(number).as_bytes(), width);
        }
        let group = |digits: u64| u64::from(GROUPS[digits as usize]);
        let digits = group(number / GROUP) | group(number % GROUP) << 32;
        let zeros = (digits.trailing_zeros() as usize / 8).min(LANES - 1);
        // The zeros in front become spaces.
        let leading = (1 << (8 * zeros)) - 1;
        let text = digits + IN_EACH_LANE * u64::from(b'0')
            - (leading & (IN_EACH_LANE * u64::from(b'0' - b' ')));
        let spare = zeros.min(LANES - width);
        self.store((text >> (8 * spare)).to_le_bytes(), LANES - spare);
    }
}

/// The lowest `width` bytes of each word, the lowest first. The width is 2, 4 or 8.
pub fn pack(words: &[u64], width: usize, bytes: &mut Vec<u8>) {
    fn in_width<const WIDTH: usize>(words: &[u64], bytes: &mut [u8]) {
        for (bytes, word) in bytes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(words) {
            bytes.copy_from_slice(&word.to_le_bytes()[..WIDTH]);
        }
    }
    bytes.resize(words.len() * width, 0);
    match width {
        2 => in_width::<2>(words, bytes),
        4 => in_width::<4>(words, bytes),
        8 => in_width::<8>(words, bytes),
        _ => unreachable!("no integer has {width} bytes"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_are_written_as_the_standard_library_writes_them() {
        let powers = (0..19).map(|exponent| 10i64.pow(exponent));
        let mut numbers: Vec<_> =
            powers.flat_map(|power| [power - 1, power, power + 7, -power]).collect();
        numbers.extend((0..30_000).step_by(7).chain([i64::MIN, i64::MAX]));
        for width in 0..12 {
            let label = Label { first: 99_999_000, step: 3, width: 11 - width, after: b": " };
            let layout = Layout {
                before: &[b'<'; 22][..2 * width],
                label: Some(label),
                width,
                names: &[],
                after: b"\n",
            };
            let mut written = Vec::new();
            layout.write(&numbers, &mut written);
            let lines = (label.first..).step_by(3).zip(&numbers);
            let line = |(count, number)| {
                format!("{1}{count:>0$}: {number:>width$}\n", label.width, "<".repeat(2 * width))
            };
            assert_eq!(String::from_utf8(written).unwrap(), lines.map(line).collect::<String>());
        }
    }
}
