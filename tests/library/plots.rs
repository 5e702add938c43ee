//! The look of a figure, and the dots of a list, read back from SVG and PDF.

use std::io::Write;
use std::process::Command;

use grundy::{
    Definitions, Error, Figure, Formula, Origin, Palette, Picture, Selection, Solver, Ticks,
};
use proptest::prelude::*;

use crate::pictures::decoded;
use crate::{axes, game, seeded, values};

fn svg() -> Figure {
    Picture::Svg.into()
}

fn selected(text: &str, ranges: &str) -> Selection {
    Selection::new(&game(text), &axes(ranges))
}

fn file(selection: &Selection, what: &str, figure: Figure) -> Result<Vec<u8>, Error> {
    let mut file = Vec::new();
    Solver::new().plot(selection, what.parse()?, figure, &mut file).map(|()| file)
}

fn drawn(text: &str, ranges: &str, what: &str, figure: Figure) -> String {
    String::from_utf8(file(&selected(text, ranges), what, figure).unwrap()).unwrap()
}

fn listed(selection: &Selection, [x, y]: [&str; 2], figure: Figure) -> Result<String, Error> {
    let definitions = Definitions::new(&["half(n) = n/2"])?;
    let formulas: [Formula; 2] = [definitions.formula(x)?, definitions.formula(y)?];
    let mut file = Vec::new();
    Solver::new().plot_list(selection, formulas.each_ref(), None, figure, &mut file)?;
    Ok(String::from_utf8(file).unwrap())
}

fn attribute(line: &str, name: &str) -> f64 {
    line.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap().parse().unwrap()
}

/// Each with its place.
fn texts(svg: &str) -> Vec<(&str, [f64; 2])> {
    let lines = svg.lines().filter(|line| line.starts_with("<text"));
    lines
        .map(|line| {
            (line.split(['<', '>']).nth(2).unwrap(), ["x", "y"].map(|name| attribute(line, name)))
        })
        .collect()
}

fn words(svg: &str) -> Vec<&str> {
    texts(svg).into_iter().map(|(text, _)| text).collect()
}

/// From left to right.
fn dots(svg: &str) -> Vec<[f64; 2]> {
    let lines = svg.lines().filter(|line| line.starts_with("<circle"));
    let mut dots: Vec<_> =
        lines.map(|line| ["cx", "cy"].map(|name| attribute(line, name))).collect();
    dots.sort_by(|x, y| x[0].total_cmp(&y[0]));
    dots
}

/// The labels of the upright axis of a scatter plot, each as its number and with the height of its tick.
fn upright_ticks(svg: &str) -> Vec<(f64, f64)> {
    let lines: Vec<_> = svg.lines().collect();
    let ticks = lines.array_windows().filter(|[_, label]| label.contains(r#"text-anchor="end""#));
    let number = |label| words(label)[0].replace('−', "-").parse().unwrap();
    ticks.map(|[tick, label]| (number(label), attribute(tick, "y") + 0.5)).collect()
}

#[test]
fn the_words_are_the_users_and_a_long_rule_is_no_title() {
    let figure = svg().title("A <title>").x_label("across").y_label("down").bar_label("shade");
    let labelled = drawn("wythoff", "0..99 0..99", "value", figure);
    for text in ["A &lt;title&gt;", "across", "down", "shade"] {
        assert!(words(&labelled).contains(&text), "{text}");
    }
    assert!(
        !words(&labelled).contains(&"value") && labelled.contains("<desc>value of wythoff</desc>")
    );
    assert_eq!(words(&drawn("nim", "0..99", "value", svg().title("")))[0], "0");
    let rule = "(nim + sub(1,2)) | rule(n: n-k for k in 1..min(n, 5) if k != 3; n/2 if n % 2 == 0 and n > 0)";
    let long = drawn(rule, "1 2 0..9", "value", svg());
    assert_eq!(words(&long)[0], "value of (nim + sub(1,2)) | rule(…) at a = 1, b = 2");
    assert!(long.contains("k != 3"));
}

#[test]
fn ticks_are_decimal_unless_the_game_is_of_nim_heaps() {
    for (text, ranges, figure, tick) in [
        ("wythoff", "0..999 0..999", svg(), "300"),
        ("nim + kayles", "0..999 0..999", svg(), "300"),
        ("aux", "1 0..999 0..999", svg(), "384"),
        ("moore(3,2)", "1 0..199 0..199", svg(), "96"),
        ("aux", "1 0..999 0..999", svg().ticks(Ticks::Decimal), "300"),
        ("wythoff", "0..999 0..999", svg().ticks(Ticks::Binary), "384"),
    ] {
        let svg = drawn(text, ranges, "outcome", figure);
        assert_eq!(words(&svg).iter().filter(|&&word| word == tick).count(), 2, "{text}");
    }
}

#[test]
fn a_small_map_has_its_numbers_either_way_up() {
    let expected = values(&Solver::new(), "wythoff", "0..4 0..6");
    for origin in [Origin::Upper, Origin::Lower] {
        let svg = drawn("wythoff", "0..4 0..6", "value", svg().origin(origin));
        let all = texts(&svg);
        let (cells, row_labels) = (&all[1..][..35], &all[36..][..5]);
        assert!(
            cells.iter().map(|(text, _)| text.parse::<u64>().unwrap()).eq(expected.iter().copied())
        );
        for (row, (label, [_, y])) in row_labels.iter().enumerate() {
            assert!(*label == row.to_string() && (cells[7 * row].1[1] - y).abs() < 4.0);
        }
        assert_eq!(cells[0].1[1] > cells[7].1[1], origin == Origin::Lower);
    }
    let count =
        |side, figure| words(&drawn("nim", &format!("0..{side} 0..{side}"), "value", figure)).len();
    assert!(
        count(7, svg().numbers(false)) < 64
            && count(63, svg()) < 64
            && count(63, svg().numbers(true)) > 4096
    );
}

#[test]
fn pixels_follow_the_origin_the_scale_and_the_palette() {
    let bare = |what, figure| file(&selected("nim", "0..1 0..2"), what, figure).unwrap();
    let plain = || Figure::from(Picture::BarePng);
    assert_eq!(
        decoded(&bare("a*251 + b*3/2", plain().origin(Origin::Lower))).1,
        [252, 253, 255, 1, 2, 4]
    );
    // Each power of ten takes as many shades as the next, and with a 0 each number counts 1 more.
    for what in ["10^b", "10^b - 1", "7 * 10^b"] {
        assert_eq!(decoded(&bare(what, plain().log(true))).1, [1, 128, 255, 1, 128, 255]);
    }
    for palette in [Palette::Viridis, Palette::Cividis, Palette::Magma, Palette::Grey] {
        let file = bare("value", plain().palette(palette));
        let reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let colours = reader.info().palette.as_ref().unwrap().as_chunks().0.to_vec();
        let luma = |&[red, green, blue]: &[u8; 3]| {
            3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue)
        };
        assert!(
            colours[1..].iter().step_by(16).map(luma).is_sorted() && colours[255] != colours[0]
        );
        assert_eq!(
            colours.iter().all(|[red, green, blue]| red == green && green == blue),
            palette == Palette::Grey
        );
    }
}

#[test]
fn blanks_have_a_key_and_draws_a_colour() {
    let key = |selection: &Selection, what| {
        let svg = String::from_utf8(file(selection, what, svg()).unwrap()).unwrap();
        words(&svg).iter().find(|text| text.contains("blank")).map(|text| text.trim().to_string())
    };
    let square = selected("nim", "0..99 0..99");
    assert_eq!(key(&square, "value"), None);
    assert!(key(&square, "value(a-1, b)").unwrap().contains("negative heap"));
    assert_eq!(
        key(&square.meeting("a != b".parse().unwrap()), "value").unwrap(),
        "blank where a != b is false"
    );
    assert_eq!(
        key(&selected("nim", "0..99 0..a"), "value").unwrap(),
        "blank where the axes give no position"
    );

    let rule = "rule(n: n-1 if n < 3; n if n == 3)";
    let mut bare = Vec::new();
    Solver::new()
        .draws(true)
        .plot(&selected(rule, "0..3"), "outcome".parse().unwrap(), Picture::BarePng, &mut bare)
        .unwrap();
    assert_eq!(decoded(&bare).1, [1, 128, 1, 255]);
}

#[test]
fn the_ratios_of_wythoffs_pairs_lie_at_their_ticks() {
    let lost = selected("wythoff", "0..9 a..20").meeting("outcome == P".parse().unwrap());
    let svg = listed(&lost, ["a", "b/a"], svg()).unwrap();
    let [(low, bottom), .., (high, top)] = upright_ticks(&svg)[..] else { panic!("{svg}") };
    let found =
        dots(&svg).into_iter().map(|[_, y]| low + (high - low) * (bottom - y) / (bottom - top));
    let ratios = [2.0, 5.0 / 3.0, 7.0 / 4.0, 10.0 / 6.0, 13.0 / 8.0, 15.0 / 9.0];
    assert!(itertools::zip_eq(found, ratios).all(|(found, ratio)| (found - ratio).abs() < 0.002));
    assert!(
        svg.contains("b/a against a, for wythoff")
            && svg.contains("Left out: 1 position, where a formula divides by 0.")
    );
}

#[test]
fn a_power_is_straight_on_two_logarithmic_scales() {
    let both = || svg().log(true).log_x(true);
    let plots = [
        drawn("nim", "2..200:9", "a*a*a", both()),
        listed(&selected("nim", "2..200:9"), ["a", "a*a*a"], both()).unwrap(),
    ];
    for svg in plots {
        let dots = dots(&svg);
        let [[left, bottom], .., [right, top]] = dots[..] else { panic!("{svg}") };
        assert!(
            dots.iter()
                .all(|[x, y]| ((x - left) / (right - left) - (bottom - y) / (bottom - top)).abs()
                    < 0.003)
        );
        for (number, y) in upright_ticks(&svg) {
            assert!(
                ((number / 8.0).ln() / 1e6f64.ln() - (bottom - y) / (bottom - top)).abs() < 0.003,
                "{number}"
            );
        }
    }
}

#[test]
fn numbers_of_any_size_stay_apart() {
    let heaps = selected("nim", "0..9");
    for (y, word) in [
        ("2^900 + a", "−"),
        ("1 + a/10^12", "1.000000000004"),
        ("a/10^30", "4×10⁻³⁰"),
        ("10^40 - a*10^39", "4×10³⁹"),
        ("-a/4", "−1.0"),
    ] {
        let svg = listed(&heaps, ["a", y], svg()).unwrap();
        let dots = dots(&svg);
        assert!(
            dots.array_windows().all(|[x, y]| ((x[1] - y[1]).abs() - 71.0).abs() <= 1.0),
            "{y}"
        );
        assert!(words(&svg)[1..].iter().any(|text| text.contains(word)), "{y} {:?}", words(&svg));
    }
    for y in ["0", "7", "1/3", "10^20/3", "-10^100"] {
        assert_eq!(dots(&listed(&heaps, ["a", y], svg()).unwrap()).len(), 10);
    }
}

/// A formula in a, and its value for each of 0 to 9, unless it divides by 0.
fn fractions() -> impl Strategy<Value = (String, [Option<num_rational::Rational64>; 10])> {
    use num_rational::Rational64;
    use num_traits::{CheckedDiv, Signed};
    let leaf = |text: String, value: &dyn Fn(i64) -> i64| {
        (text, std::array::from_fn(|a| Some(Rational64::from(value(a as i64)))))
    };
    let leaves = prop_oneof![
        (0..6i64).prop_map(move |less| leaf(format!("(a - {less})"), &|a| a - less)),
        Just(leaf("half(value)".into(), &|a| a / 2)),
        Just(leaf("(a // 3)".into(), &|a| a / 3)),
    ];
    leaves.prop_recursive(2, 8, 2, |part| {
        (0..11usize, part.clone(), part).prop_map(|(operator, (left, x), (right, y))| {
            let forms = [
                "(X + Y)",
                "(X - Y)",
                "(X * Y)",
                "min(X, Y)",
                "max(X, Y)",
                "abs(X)",
                "(-X**2)",
                "(X if a % 2 else Y)",
            ];
            let value = |a: usize| match operator {
                0 => Some(x[a]? + y[a]?),
                1 => Some(x[a]? - y[a]?),
                2 => Some(x[a]? * y[a]?),
                3 => Some(x[a]?.min(y[a]?)),
                4 => Some(x[a]?.max(y[a]?)),
                5 => Some(x[a]?.abs()),
                6 => Some(-x[a]?.pow(2)),
                7 => [y[a], x[a]][a % 2],
                _ => x[a]?.checked_div(&y[a]?),
            };
            (
                forms.get(operator).unwrap_or(&"(X / Y)").replace('X', &left).replace('Y', &right),
                std::array::from_fn(value),
            )
        })
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_coordinate_is_its_exact_fraction((text, expected) in fractions()) {
        use base64::prelude::{BASE64_STANDARD, Engine};
        let expected: Vec<_> = expected.iter().flatten().map(ToString::to_string).collect();
        let Ok(page) = listed(&selected("nim", "0..9"), ["a", &text], Picture::Html.into()) else {
            prop_assert!(expected.is_empty());
            return Ok(());
        };
        let packed = BASE64_STANDARD.decode(page.split(r#""readings":""#).nth(1).unwrap().split('"').next().unwrap()).unwrap();
        let readings = std::io::read_to_string(flate2::read::ZlibDecoder::new(&packed[..])).unwrap();
        let found = readings.lines().map(|line| line.split('"').nth(5).unwrap().split(' ').next().unwrap());
        prop_assert_eq!(found.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_with_its_cause() {
    let png = || Figure::from(Picture::Png);
    let [range, square] = ["0..9", "0..999 0..999"].map(|ranges| selected("nim", ranges));
    let refusals = [
        (file(&square, "a - b", png().log(true)).err(), "can be negative"),
        (file(&square, "value", png().log_x(true)).err(), "only a scatter plot"),
        (file(&square, "value", png().numbers(true)).err(), "too small for their numbers"),
        (file(&range, "value", png().numbers(true)).err(), "only the cells of a map"),
        (file(&range, "value", png().bar_label("x")).err(), "no colour bar"),
        (file(&range, "value", png().title("値")).err(), "`値`, which the built-in font lacks"),
        (file(&range, "value", png().x_label("x".repeat(49))).err(), "at most 48 characters"),
        (file(&range, "value", Figure::from(Picture::BarePng).title("x")).err(), "has no title"),
        (listed(&range, ["a", "value(a/2)"], svg()).err(), "`//` rounds down"),
        (listed(&range, ["a", "a/0"], svg()).err(), "divides by 0"),
        (listed(&range, ["a", "2^(a*999)"], svg()).err(), "cannot be drawn"),
        (listed(&range, ["a", "-2^99 - a"], svg().log(true)).err(), "can be negative"),
        (listed(&range, ["a", &["1/a"; 40].join("+")], svg()).err(), "too many fractions"),
        (
            listed(&range.clone().meeting("0".parse().unwrap()), ["a", "a"], svg()).err(),
            "no position meets",
        ),
    ];
    for (error, cause) in refusals {
        assert!(
            error.as_ref().is_some_and(|error| error.to_string().contains(cause)),
            "{cause}: {error:?}"
        );
    }
}

/// Poppler reads it, which shares nothing with the writer.
#[test]
fn a_pdf_has_the_text_and_the_pixels_of_the_figure() {
    if Command::new("pdftoppm").arg("-v").output().is_err() {
        // The test harness would hide `eprintln!`.
        #[allow(clippy::explicit_write)]
        return writeln!(std::io::stderr(), "skipped reading a PDF: pdftoppm is absent").unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("figure.pdf");
    let poppler = |tool: &str, words: &[&str], last: Option<&str>| {
        let output = Command::new(tool).args(words).arg(&path).args(last).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        output.stdout
    };
    for ranges in ["0..5 0..8", "0..99", "0..299 0..a"] {
        let selection = selected("nim", ranges);
        let look = |picture| {
            Figure::from(picture).title("Größe φ ≤ (2)").y_label("upright").origin(Origin::Lower)
        };
        std::fs::write(&path, file(&selection, "value", look(Picture::Pdf)).unwrap()).unwrap();
        let text = String::from_utf8(poppler("pdftotext", &[], Some("-"))).unwrap();
        assert!(text.contains("Größe φ ≤ (2)") && text.contains("upright"), "{text}");
        let (width, printed) = decoded(&poppler("pdftoppm", &["-png", "-r", "192"], None));
        let expected = decoded(&file(&selection, "value", look(Picture::Png)).unwrap());
        assert_eq!((width, printed.len()), (expected.0, expected.1.len()));
        let unlike = printed.iter().zip(&expected.1).filter(|(x, y)| x.abs_diff(**y) > 100).count();
        assert!(unlike < printed.len() / 200, "{ranges}: {unlike}");
    }
}
