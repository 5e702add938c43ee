//! Each format, read back by a library that knows nothing of this one.

use grundy::{BigInt, Format, Game, Quantity, Solver, Table};
use serde_json::{Value, json};

use crate::{axes, cells};

/// No dimension, fixed heaps between ranges, a range of one, rows longer than a window, many windows,
/// and cells that are solved one by one.
const BOXES: [&str; 8] = [
    "1 5 6",
    "0..4 5 6",
    "0..2 7 3..9 2",
    "1..1 0..3 2..2",
    "1..2 3 0..140000",
    "0..40 0..130 0..140",
    "0..1 0..2 0..3 1..5",
    "0..2 1099511627776..1099511627780 1099511627776..1099511627800",
];

fn table(ranges: &str) -> Table {
    Solver::new().table(&Game::aux(), &axes(ranges), Quantity::Value).unwrap()
}

fn written(table: &Table, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    Solver::new().write(table, format, &mut bytes).unwrap();
    bytes
}

/// The type, shape and cells of an npy file. The tests of the Python package have NumPy itself read such files.
fn read_npy(bytes: &[u8]) -> (String, Vec<u64>, Vec<u64>) {
    let (length, rest) =
        bytes.strip_prefix(b"\x93NUMPY\x01\x00").unwrap().split_first_chunk().unwrap();
    let (header, cells) = rest.split_at(u16::from_le_bytes(*length).into());
    assert!((bytes.len() - cells.len()).is_multiple_of(64) && header.ends_with(b"\n"));
    let fields = str::from_utf8(header).unwrap().trim_end();
    let fields = fields.strip_prefix("{'descr': ").unwrap().strip_suffix("), }").unwrap();
    let (descriptor, shape) = fields.split_once(", 'fortran_order': False, 'shape': (").unwrap();
    let shape = shape.split_terminator(',').map(|length| length.trim().parse().unwrap());
    let width = descriptor.strip_prefix("'<i").unwrap().trim_end_matches('\'').parse().unwrap();
    let natural = |cell: &[u8]| BigInt::from_signed_bytes_le(cell).try_into().unwrap();
    (descriptor.into(), shape.collect(), cells.chunks(width).map(natural).collect())
}

#[test]
fn npy_holds_the_table() {
    for table in BOXES.map(table) {
        let (_, shape, read) = read_npy(&written(&table, Format::Npy));
        assert_eq!(shape, table.shape());
        assert!(read == cells(&table));
    }
}

#[test]
fn npy_has_the_narrowest_integers_that_hold_the_cells() {
    let cases = [
        ("0 0 32760..32767", "'<i2'"),
        ("0 0 32760..32768", "'<i4'"),
        ("0 40000 40000..40063", "'<i2'"),
        ("0 0..32768 32768", "'<i4'"),
        ("0 2^40 2^40..2^40+9", "'<i2'"),
        ("1 2^80 2^80..2^80+9", "'<i2'"),
        ("2^63-12 5 6", "'<i8'"),
        ("2^31-12 5 6", "'<i4'"),
        ("2^31-11 5 6", "'<i8'"),
    ];
    for (ranges, expected) in cases {
        let table = table(ranges);
        let (descriptor, _, read) = read_npy(&written(&table, Format::Npy));
        assert_eq!((descriptor.as_str(), read), (expected, cells(&table)), "{ranges}");
    }
}

#[test]
fn csv_has_every_heap_and_the_cell() {
    for ranges in BOXES {
        let table = table(ranges);
        let bytes = written(&table, Format::Csv);
        let mut reader = csv::Reader::from_reader(&bytes[..]);
        let ends =
            |axis: &str| axis.split("..").map(|end| end.parse().unwrap()).collect::<Vec<u64>>();
        let ranges: Vec<_> =
            ranges.split(' ').map(ends).map(|ends| ends[0]..ends[ends.len() - 1] + 1).collect();
        assert_eq!(
            reader.headers().unwrap(),
            &[&["a", "b", "c", "d"][..ranges.len()], &["value"]].concat()
        );
        let expected = crate::positions(&ranges)
            .into_iter()
            .zip(cells(&table))
            .map(|(heaps, cell)| [heaps, vec![cell]].concat());
        assert!(reader.deserialize::<Vec<u64>>().map(Result::unwrap).eq(expected));
    }
}

#[test]
fn json_nests_the_cells_by_dimension() {
    fn nested(shape: &[u64], cells: &[u64]) -> Value {
        match shape.split_first() {
            None => json!(cells[0]),
            Some((&length, rest)) => {
                cells.chunks(cells.len() / length as usize).map(|part| nested(rest, part)).collect()
            }
        }
    }
    for table in BOXES.map(table) {
        let read: Value = serde_json::from_slice(&written(&table, Format::Json)).unwrap();
        assert_eq!(read["shape"], json!(table.shape()));
        assert!(read["values"] == nested(table.shape(), &cells(&table)));
    }
}

#[test]
fn text_is_aligned_and_labelled() {
    let cases = [
        ("1 5 6", "11\n"),
        ("n=9..10 5 6", " n  value\n 9     20\n10     21\n"),
        ("0 1..2 99..100", "b\\c   99 100\n  1   98 101\n  2   97 102\n"),
        ("0..1 5..5 5..6", "a = 0\nb\\c   5  6\n  5   0  3\n\na = 1\nb\\c   5  6\n  5   3 11\n"),
    ];
    for (ranges, expected) in cases {
        assert_eq!(String::from_utf8(written(&table(ranges), Format::Text)).unwrap(), expected);
    }
    let wide = String::from_utf8(written(&table("1..2 3 0..140000"), Format::Text)).unwrap();
    assert_eq!(wide.lines().map(str::len).collect::<Vec<_>>(), [4 + 7 * 140_001; 3]);
}

#[test]
fn any_window_can_be_read() {
    let table = table("0..40 3..130 0..140");
    let all = cells(&table);
    let mut window = vec![0u16; 3 * 40 * 66];
    table.read(&[7..10, 20..60, 31..97], &mut window).unwrap();
    let expected = crate::positions(&[7..10, 20..60, 31..97])
        .into_iter()
        .map(|i| all[((i[0] * 128 + i[1]) * 141 + i[2]) as usize]);
    assert!(window.iter().map(|&cell| u64::from(cell)).eq(expected));

    assert_eq!(table.get(&[1, 2, 6]), Some(11.into()));
    for outside in [&[41, 0, 0][..], &[0, 0], &[0, 0, u64::MAX]] {
        assert_eq!(table.get(outside), None);
    }
    assert!(
        table
            .read(&[0..1, 0..1, 0..2], &mut [0u16])
            .unwrap_err()
            .to_string()
            .contains("the buffer has 1")
    );
    assert!(
        table
            .read(&[40..41, 124..125, 140..141], &mut [0u8])
            .unwrap_err()
            .to_string()
            .contains("does not fit u8")
    );
}

#[test]
fn cells_past_machine_integers_are_exact_or_refused() {
    let table = table("2^64..2^64+1 5 6");
    let csv = "a,b,c,value\n18446744073709551616,5,6,18446744073709551627\n18446744073709551617,5,6,18446744073709551628\n";
    assert_eq!(written(&table, Format::Csv), csv.as_bytes());
    let error = Solver::new().write(&table, Format::Npy, Vec::new()).unwrap_err();
    assert!(error.to_string().contains("npy holds integers below 2^63"));
    let error = table.read(std::slice::from_ref(&(0..2)), &mut [0u64; 2]);
    assert!(error.unwrap_err().to_string().contains("does not fit"));
}
