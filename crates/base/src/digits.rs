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

impl Layout<'_> {
    pub fn write(&self, numbers: &[i64], out: &mut Vec<u8>) {
        let mut digits = itoa::Buffer::new();
        for (place, &number) in (0..).zip(numbers) {
            append(self.before, out);
            if let Some(Label { first, step, width, after }) = self.label {
                pad(digits.format(first + step * place), width, out);
                append(after, out);
            }
            let name = usize::try_from(number).ok().and_then(|number| self.names.get(number));
            pad(name.copied().unwrap_or_else(|| digits.format(number)), self.width, out);
            append(self.after, out);
        }
    }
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
        [first, second, third] => out.extend_from_slice(&[first, second, third]),
        [first, second, third, fourth] => out.extend_from_slice(&[first, second, third, fourth]),
        _ => out.extend_from_slice(text),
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
