//! Numbers as bytes. `docs/inside/checkpoints.md` has the format.

use std::io::{self, Read, Write};

use num_bigint::BigInt;

/// A long list is packed this many numbers at a time, so that it is never copied whole.
const PACKED_TOGETHER: usize = 1 << 16;
/// A length in a file may be damaged, so no more room than this is made before the bytes have come.
const TRUSTED_BYTES: u64 = 1 << 16;

type Packer<T> = fn(&[T]) -> Vec<u8>;

/// It keeps its first failure for [`finish`](Self::finish), so that what saves itself need not.
pub struct Writer<'a> {
    out: &'a mut dyn Write,
    failure: Option<io::Error>,
}

impl<'a> Writer<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, failure: None }
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.out.write_all(bytes).err();
        }
    }

    pub fn number(&mut self, number: u64) {
        self.bytes(&number.to_le_bytes());
    }

    /// One after another, with no count.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = u64>) {
        numbers.into_iter().for_each(|number| self.number(number));
    }

    pub fn text(&mut self, text: &str) {
        self.number(text.len() as u64);
        self.bytes(text.as_bytes());
    }

    pub fn integer(&mut self, integer: &BigInt) {
        self.text(&integer.to_string());
    }

    /// How many there are, and then each in the fewest bytes that hold them all: 0, 1, 2 or 4.
    pub fn list<T: Copy + Into<u32>>(&mut self, numbers: &[T]) {
        fn packed<const WIDTH: usize>(numbers: &[impl Copy + Into<u32>]) -> Vec<u8> {
            let mut bytes = vec![0; numbers.len() * WIDTH];
            for (bytes, &number) in bytes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(numbers) {
                bytes.copy_from_slice(&number.into().to_le_bytes()[..WIDTH]);
            }
            bytes
        }
        let (width, pack): (u8, Packer<T>) =
            match numbers.iter().fold(0, |all, &number| all | number.into()) {
                0 => (0, |_| Vec::new()),
                1..0x100 => (1, packed::<1>),
                0x100..0x1_0000 => (2, packed::<2>),
                _ => (4, packed::<4>),
            };
        self.number(numbers.len() as u64);
        self.bytes(&[width]);
        numbers.chunks(PACKED_TOGETHER).for_each(|numbers| self.bytes(&pack(numbers)));
    }

    pub fn finish(self) -> io::Result<()> {
        self.failure.map_or_else(|| self.out.flush(), Err)
    }
}

pub struct Reader<'a>(pub &'a mut dyn Read);

pub fn malformed() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "its contents do not fit the job")
}

impl Reader<'_> {
    pub fn bytes(&mut self, count: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count.min(TRUSTED_BYTES) as usize);
        (&mut *self.0).take(count).read_to_end(&mut bytes)?;
        if bytes.len() as u64 == count {
            Ok(bytes)
        } else {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }

    pub fn number(&mut self) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.0.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
    }

    pub fn text(&mut self) -> io::Result<String> {
        let length = self.number()?;
        String::from_utf8(self.bytes(length)?).map_err(|_| malformed())
    }

    pub fn integer(&mut self) -> io::Result<BigInt> {
        self.text()?.parse().map_err(|_| malformed())
    }

    pub fn list(&mut self) -> io::Result<Vec<u32>> {
        let count = u32::try_from(self.number()?).map_err(|_| malformed())?;
        let width = self.bytes(1)?[0];
        let bytes = self.bytes(u64::from(count) * u64::from(width))?;
        Ok(match width {
            0 => vec![0; count as usize],
            1 => bytes.into_iter().map(u32::from).collect(),
            2 => bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair).into()).collect(),
            4 => bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect(),
            _ => return Err(malformed()),
        })
    }
}

/// The figures of the windows so far. `docs/inside/checkpoints.md` has the format in which each kind is saved.
pub trait Subtotal: Default + Send {
    fn save(&self, frontier: &mut Writer);

    fn load(frontier: &mut Reader) -> io::Result<Self>;
}
