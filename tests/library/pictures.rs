//! Pictures, read back.

use std::io::Cursor;

use grundy::{Figure, Palette, Picture, Quantity, Selection, Solver};
use itertools::Itertools;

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
    let (frame, pixels) = decoded_with(file, png::Transformations::IDENTITY);
    (frame.width, pixels)
}

fn decoded_with(file: &[u8], transformations: png::Transformations) -> (png::OutputInfo, Vec<u8>) {
    assert_whole(file);
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.ignore_checksums(false);
    decoder.set_transformations(transformations);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap(), pixels)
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
    decoded(&embedded_file(svg))
}

fn embedded_file(svg: &str) -> Vec<u8> {
    use base64::prelude::{BASE64_STANDARD, Engine};
    BASE64_STANDARD.decode(svg.split("base64,").nth(1).unwrap().split('"').next().unwrap()).unwrap()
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

/// Each block of 3 × 3 cells of Wythoff's values, with the colour of its pixel in a grey map of this formula.
fn blocks_in_grey(what: &str, condition: &str, note: &str) -> Vec<(Vec<u64>, f64)> {
    let ranges = "0..1099 0..2499";
    let mut selection = Selection::new(&game("wythoff"), &axes(ranges));
    if !condition.is_empty() {
        selection = selection.meeting(condition.parse().unwrap());
    }
    let figure = Figure::from(Picture::Svg).palette(Palette::Grey);
    let mut file = Vec::new();
    Solver::new().plot(&selection, what.parse().unwrap(), figure, &mut file).unwrap();
    let svg = String::from_utf8(file).unwrap();
    let (frame, pixels) = decoded_with(&embedded_file(&svg), png::Transformations::EXPAND);
    let channels = frame.color_type.samples();
    assert!(svg.contains(note) && (frame.width, frame.height) == (834, 367));
    let cells = values(&Solver::new(), "wythoff", ranges);
    let block = |(pixel, colour): (usize, &[u8])| {
        let rows = cells.chunks(2500).skip(pixel / 834 * 3).take(3);
        (
            rows.flat_map(|row| row.iter().skip(pixel % 834 * 3).take(3)).copied().collect(),
            colour[0].into(),
        )
    };
    pixels.chunks(channels).enumerate().map(block).collect()
}

#[test]
fn a_pixel_of_many_outcomes_shows_their_share_and_keeps_a_lone_one() {
    for (block, grey) in blocks_in_grey("outcome", "", "share of P-positions among its 3 × 3") {
        let share = block.iter().filter(|&&value| value == 0).count() as f64 / block.len() as f64;
        let expected = if share == 0.0 { 221.0 } else { 221.0 * (1.15 - share) / 1.75 };
        assert!((grey - expected).abs() <= 0.501, "{block:?}");
    }
    // Nearly every block of this game has a P-position, and yet its stripes must show.
    let (_, pixels) =
        embedded(&svg("vectors((2,6),(3,3),(6,1),(19,6))", "0..2047 0..2047", "outcome"));
    let reds = pixels.into_iter().step_by(3).counts();
    assert!(reds.len() == 5 && reds.values().all(|&count| count < 1024 * 1024 / 2), "{reds:?}");
}

#[test]
fn a_pixel_is_paler_by_its_share_of_blanks() {
    for (block, grey) in blocks_in_grey("0", "value % 2 == 0", "paler by its share") {
        let odd = block.iter().filter(|&&value| value % 2 == 1).count() as f64 / block.len() as f64;
        let expected = if odd.fract() == 0.0 { 255.0 * odd } else { 255.0 * (odd + 0.15) / 1.75 };
        assert!((grey - expected).abs() <= 0.501, "{block:?}");
    }
}

#[test]
fn a_large_table_is_reduced_as_the_picture_says() {
    let blocks = blocks_in_grey("value", "", "is the mean of its 3 × 3 cells");
    let greatest = *blocks.iter().flat_map(|(block, _)| block).max().unwrap() as f64;
    for (block, grey) in blocks {
        let mean = block.iter().sum::<u64>() as f64 / block.len() as f64;
        // It is rounded to a shade, and that is rounded down to a grey.
        assert!((grey + 0.5 - mean / greatest * 221.0).abs() < 1.0, "{block:?}");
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
