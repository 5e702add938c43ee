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
#[derive(Clone, Copy)]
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

impl Layout<'_> {
    pub fn write(&self, numbers: &[i64], out: &mut Vec<u8>) {
        for (place, &number) in (0..).zip(numbers) {
            append(self.before, out);
            if let Some(Label { first, step, width, after }) = self.label {
                write_natural(first + step * place, width, out);
                append(after, out);
            }
            match u64::try_from(number) {
                Ok(small) if small < self.names.len() as u64 => {
                    pad(self.names[small as usize], self.width, out)
                }
                Ok(natural) => write_natural(natural, self.width, out),
                Err(_) => pad(itoa::Buffer::new().format(number), self.width, out),
            }
            append(self.after, out);
        }
    }
}

/// Up to eight digits are put together in one word, which is stored whole. What it has to spare is then taken back.
#[inline(always)]
fn write_natural(number: u64, width: usize, out: &mut Vec<u8>) {
    const LANES: usize = size_of::<u64>();
    const IN_EACH_LANE: u64 = u64::MAX / 0xff;
    if number >= GROUP * GROUP || width > LANES {
        return pad(itoa::Buffer::new().format(number), width, out);
    }
    let [high, low] =
        [number / GROUP, number % GROUP].map(|group| u64::from(GROUPS[group as usize]));
    let digits = high | low << 32;
    let zeros = (digits.trailing_zeros() as usize / 8).min(LANES - 1);
    // The zeros in front become spaces.
    let leading = (1 << (8 * zeros)) - 1;
    let text = digits + IN_EACH_LANE * u64::from(b'0')
        - (leading & (IN_EACH_LANE * u64::from(b'0' - b' ')));
    let spare = zeros.min(LANES - width);
    out.extend_from_slice(&(text >> (8 * spare)).to_le_bytes());
    out.truncate(out.len() - spare);
}

#[inline(always)]
fn pad(text: &str, width: usize, out: &mut Vec<u8>) {
    (text.len()..width).for_each(|_| out.push(b' '));
    append(text.as_bytes(), out);
}

/// Most texts here have a few bytes, for which a call to copy them would be the greater part of the work.
#[inline(always)]
fn append(text: &[u8], out: &mut Vec<u8>) {
    match *text {
        [] => {}
        [only] => out.push(only),
        [first, second] => out.extend_from_slice(&[first, second]),
        _ => out.extend_from_slice(text),
    }
}

/// The lowest `width` bytes of each word, the lowest first. The width is 1, 2, 4 or 8.
pub fn pack(words: &[u64], width: usize, bytes: &mut Vec<u8>) {
    fn in_width<const WIDTH: usize>(words: &[u64], bytes: &mut [u8]) {
        for (bytes, word) in bytes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(words) {
            bytes.copy_from_slice(&word.to_le_bytes()[..WIDTH]);
        }
    }
    bytes.resize(words.len() * width, 0);
    match width {
        1 => in_width::<1>(words, bytes),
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
            let layout =
                Layout { before: b"<<<", label: Some(label), width, names: &[], after: b"\n" };
            let mut written = Vec::new();
            layout.write(&numbers, &mut written);
            let lines = (label.first..).step_by(3).zip(&numbers);
            let line = |(count, number)| format!("<<<{count:>0$}: {number:>width$}\n", label.width);
            assert_eq!(String::from_utf8(written).unwrap(), lines.map(line).collect::<String>());
        }
    }
}
