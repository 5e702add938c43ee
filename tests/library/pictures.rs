//! Pictures, read back.

use std::io::Cursor;

use grundy::{Picture, Quantity, Selection, Solver};

use crate::{axes, game, values};

fn drawn(text: &str, ranges: &str, what: &str, picture: Picture) -> Vec<u8> {
    let mut file = Vec::new();
    Solver::new()
        .plot(
            &Selection::new(&game(text), &axes(ranges)),
            what.parse().unwrap(),
            picture,
            &mut file,
        )
        .unwrap();
    file
}

/// The width, and the bytes of the pixels: for a map, the number of each one's colour.
pub fn decoded(file: &[u8]) -> (u32, Vec<u8>) {
    assert_whole(file);
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.ignore_checksums(false);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap().width, pixels)
}

/// Inflates all of a PNG's stream and checks its sum. A decoder stops at the last pixel, and misses a cut end.
fn assert_whole(file: &[u8]) {
    let mut stream = Vec::new();
    let mut rest = &file[8..];
    while !rest.starts_with(b"\0\0\0\0IEND") {
        let length = u32::from_be_bytes(rest[..4].try_into().unwrap()) as usize;
        if &rest[4..8] == b"IDAT" {
            stream.extend_from_slice(&rest[8..8 + length]);
        }
        rest = &rest[12 + length..];
    }
    let reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut inflater = flate2::Decompress::new(true);
    let mut rows = Vec::with_capacity(reader.info().raw_bytes() + 1);
    let status = inflater.decompress_vec(&stream, &mut rows, flate2::FlushDecompress::Finish);
    assert_eq!(status.unwrap(), flate2::Status::StreamEnd);
    assert_eq!((inflater.total_in(), rows.len()), (stream.len() as u64, reader.info().raw_bytes()));
}

/// The first image within an SVG.
fn embedded(svg: &str) -> (u32, Vec<u8>) {
    use base64::prelude::{BASE64_STANDARD, Engine};
    decoded(
        &BASE64_STANDARD
            .decode(svg.split("base64,").nth(1).unwrap().split('"').next().unwrap())
            .unwrap(),
    )
}

fn svg(text: &str, ranges: &str, what: &str) -> String {
    String::from_utf8(drawn(text, ranges, what, Picture::Svg)).unwrap()
}

#[test]
fn a_bare_picture_has_a_pixel_for_each_cell() {
    // So many rows go to the encoder in several pieces.
    let ranges = "0..1 0..1999 0..254";
    let (width, pixels) = decoded(&drawn("nim", ranges, "(value % 255) - 100", Picture::BarePng));
    let expected =
        values(&Solver::new(), "nim", ranges).into_iter().map(|value| (value % 255) as u8 + 1);
    assert!(width == 255 && pixels.into_iter().eq(expected));
    assert_eq!(
        decoded(&drawn("nim", "0..2 0..a", "outcome", Picture::BarePng)),
        (3, vec![1, 0, 0, 255, 1, 0, 255, 255, 1])
    );
}

#[test]
fn a_picture_is_a_whole_file_at_every_size() {
    let square = |side: u32| format!("0..{0} 0..{0}", side - 1);
    // Wythoff's values hardly compress, so the stream's length passes many ends of buffers.
    for side in (2..700).step_by(3) {
        assert_eq!(decoded(&drawn("wythoff", &square(side), "value", Picture::BarePng)).0, side);
    }
    for side in (2..500).step_by(12) {
        embedded(&svg("wythoff", &square(side), "value"));
        decoded(&drawn("wythoff", &square(side), "value", Picture::Png));
    }
    for side in [2500, 3000] {
        decoded(&drawn("wythoff", &square(side), "value", Picture::BarePng));
    }
}

#[test]
fn a_large_table_is_reduced_as_the_picture_says() {
    let ranges = "0..1099 0..2499";
    let columns = 2500;
    let cells = values(&Solver::new(), "wythoff", ranges);
    let greatest = *cells.iter().max().unwrap() as f64;
    for (what, note) in [
        ("value", "is the mean of its 3 × 3 cells"),
        ("outcome", "is P if there is one among its 3 × 3 cells"),
    ] {
        let svg = svg("wythoff", ranges, what);
        let (width, pixels) = embedded(&svg);
        assert!(svg.contains(note) && width == 834 && pixels.len() == 834 * 367);
        for (pixel, shade) in pixels.into_iter().enumerate() {
            let row = pixel / 834 * 3;
            let column = pixel % 834 * 3;
            let rows = cells.chunks(columns).skip(row).take(3);
            let block: Vec<_> =
                rows.flat_map(|cells| cells.iter().skip(column).take(3)).copied().collect();
            let mean = block.iter().sum::<u64>() as f64 / block.len() as f64;
            let expected = if what == "value" {
                1.0 + mean / greatest * 254.0
            } else if block.contains(&0) {
                1.0
            } else {
                255.0
            };
            assert!((f64::from(shade) - expected).abs() <= 0.501, "{what} at pixel {pixel}");
        }
    }
    assert!(svg("aux", "0..39 0..9 0..9", "value").contains("Of the 40 slices, 14 are shown."));
}

#[test]
fn a_scatter_plot_has_a_dot_for_each_position() {
    assert_eq!(svg("kayles", "0..99", "value(a-3)").matches("<circle").count(), 97);
}

#[test]
fn a_figure_of_any_shape_can_be_drawn() {
    let cases = [
        ("5..5", "value"),
        ("0..0 0..0", "value"),
        ("0..1 0..99999", "value"),
        ("0..99999 0..1", "outcome"),
        ("0..0 0..2 0..2", "-value"),
        ("2^900..2^900+9 1..9^9:9^8", "a - 2^950"),
        ("0..70000", "a * a % 9973"),
        ("0..61", "2^a"),
    ];
    for (ranges, what) in cases {
        let (width, pixels) = decoded(&drawn("nim", ranges, what, Picture::Png));
        assert!(width >= 640 && pixels.iter().any(|&byte| byte < 64), "{ranges}");
    }
}

#[test]
fn names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("names.csv");
    std::fs::write(&path, "from,to\n</script><b>,\"\\end{&$}\"\n").unwrap();
    let text = format!("graph('{}') | rule(n: n-1 if n<9 and n&7)", path.display());
    for picture in [Picture::Svg, Picture::Html] {
        let file = String::from_utf8(drawn(&text, ".. 0..3", "value", picture)).unwrap();
        assert!(!file.contains("<b>") && file.contains("n&lt;9 and n&amp;7"));
    }
    let table = Solver::new().table(&game(&text), &axes(".. 1"), Quantity::Value).unwrap();
    let mut file = Vec::new();
    Solver::new().write(&table, grundy::Format::Latex, &mut file).unwrap();
    assert!(
        String::from_utf8(file)
            .unwrap()
            .contains(r"\texttt{\symbol{92}end\symbol{123}\symbol{38}\symbol{36}\symbol{125}} & 1")
    );
}
