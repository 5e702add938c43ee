//! Text in, and what it means or what is wrong with it.

use std::fmt::Debug;
use std::str::FromStr;

use std::io::BufReader;

use grundy::{Axis, Error, ErrorKind, Game, Position, Quantity};
use grundy_base::budget::Budget;
use grundy_games::syntax::TextReader;
use proptest::prelude::*;

use crate::seeded;

fn assert_refused<T: FromStr<Err = Error> + Debug>(kind: ErrorKind, cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        let error = text.parse::<T>().expect_err(text);
        assert!(error.kind() == kind && error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn games() {
    let cases = [
        ("NIM", "nim"),
        (" aux ( 3 ) ", "aux(3)"),
        ("nim⊞(nim⊕nim)", "nim | (nim + nim)"),
        (
            "Sub( {1, 2*2..3+3:2, Powers(2)} )THEN(Kayles&moore(4 ,2))",
            "sub(1,4..6:2,powers(2)) then (kayles & moore(4,2))",
        ),
        ("rule( n :n-1 ;\n [n-2,1] )", "rule(n :n-1 ; [n-2,1])"),
        ("((aux)) + nim + (nim|nim)", "aux + nim + (nim | nim)"),
    ];
    for (text, shown) in cases {
        assert_eq!(text.parse::<Game>().unwrap().to_string(), shown);
    }
    assert_refused::<Game>(
        ErrorKind::BadInput,
        &[
            ("", "expected a game"),
            ("nym", "did you mean `nim`?"),
            ("auxiliary", "did you mean `aux`?"),
            ("chess", "the choices are nim, aux"),
            (
                "nim | nim + nim",
                "mixing operators needs parentheses, as in `nim | (nim + nim)`\n  nim | nim + nim\n            ^",
            ),
            ("nim ⊕ (nim", "expected `)`, but the text ends\n  nim ⊕ (nim\n            ^"),
            ("nim nim", "but found `n`"),
            ("aux(-1)", "must be at least 0"),
            ("nim & nim then nim", "mixing operators"),
            ("sub", "expected `(`, as in `sub(1,3,4)`"),
            ("sub(1 2)", "expected `,` or `)`"),
            ("sub(0,1)", "at least 1"),
            ("sub(3..)", "`allbut`"),
            ("sub(sqares)", "did you mean `squares`?"),
            ("sub(2,k)", "only a number can stand here"),
            ("sub(powers(1))", "at least 2"),
            ("octal(137)", "needs its dot"),
            ("octal(.1g)", "digits 0 to 9 and a to f"),
            ("octal(2.7)", "0, 4, 8, c or nothing"),
            ("moore(3,4)", "from 1 to n = 3"),
            ("simplicial({0,1})", "index must be at least 1"),
            ("vectors((1,0),(1))", "of length 1, but the first is of 2"),
        ],
    );
    for (text, cause) in [
        ("vectors((0,0))", "1 × (0,0) lowers no heap"),
        ("vectors((1,0)*,(2,-1),(-4,2))", "2 × (2,-1) lowers no heap"),
    ] {
        let endless: Game = text.parse().unwrap();
        let refusal = grundy::Solver::new().value(&endless, &[0, 0].into()).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::BadInput);
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
    let nested = |depth| format!("{}nim{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(nested(200).parse::<Game>().unwrap(), Game::nim());
    assert_refused::<Game>(
        ErrorKind::TooLarge,
        &[(&nested(201), "200 deep"), ("aux(10^20)", "at most 1000000")],
    );
}

#[test]
fn positions() {
    let cases = [
        ("3 5 6", "3 5 6"),
        ("3,5,6", "3 5 6"),
        (" ( 3, 5, 6 ) ", "3 5 6"),
        ("(1,100,200)", "1 100 200"),
        ("([2, 2^2],[], \"a b\")", "[2,4] [] \"a b\""),
        ("1000,200", "1000 200"),
        ("1_000_000 1e6 2E3 007", "1000000 1000000 2000 7"),
        ("2^60+5 10^18-1", "1152921504606846981 999999999999999999"),
        ("2^3^2 2**3 1+2*3 10 - 3 - 2", "512 8 7 5"),
        ("(1+2)*(3+4)", "21"),
        ("0^0 0^5 1^(10^30) -2^2+5", "1 0 1 1"),
    ];
    for (text, shown) in cases {
        assert_eq!(text.parse::<Position>().unwrap().to_string(), shown, "{text}");
    }
    assert_refused::<Position>(
        ErrorKind::BadInput,
        &[
            ("1,000", "`1,000` is ambiguous"),
            ("3 12,345,678", "write `12345678` for one heap or `12 345 678` for several"),
            ("(1,000)", "ambiguous"),
            ("3 -5", "cannot be negative"),
            ("2-3", "cannot be negative"),
            ("2^-1", "an exponent cannot be negative"),
            ("(1+1)^3", "only after a literal"),
            ("1.5", "must be whole"),
            ("0..5", "no ranges"),
            ("1__0", "not a number"),
            ("0x10", "not a number"),
            ("3,,5", "expected a number"),
            ("", "expected a number"),
        ],
    );
    assert!("2^999999".parse::<Position>().is_ok());
    let long = "9".repeat(400_000);
    let deep = "2^".repeat(300);
    let too_long = ["2^1000000", "1e400000", "9^9^9^9", "2^999999*2", "2^999999+2^999999", &long]
        .map(|text| (text, "a million bits"));
    assert_refused::<Position>(ErrorKind::TooLarge, &too_long);
    assert_refused::<Position>(ErrorKind::TooLarge, &[(&deep, "200 deep")]);
}

#[test]
fn axes() {
    let cases = [
        ("7", Axis::from(7)),
        ("3..=9", (3..10).into()),
        (" 2^3 .. 2^3+1", (8..=9).into()),
        ("5..", (5..).into()),
    ];
    for (text, axis) in cases {
        assert_eq!(text.parse::<Axis>().unwrap(), axis);
    }
    assert_refused::<Axis>(
        ErrorKind::BadInput,
        &[
            ("5..3", "ends before it starts"),
            ("0...3", "expected a number"),
            ("0.3", "two dots"),
            ("0..1,000", "no commas"),
            ("n+", "expected a number"),
            ("1..9:0", "at least 1"),
        ],
    );
    assert_refused::<Quantity>(ErrorKind::BadInput, &[("value value", "expected an operator")]);
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn text_reads_back_or_has_its_fault_marked(text in "(nim|aux|sub\\(|rule\\(n:|n|[0-9]{1,3}|\\.\\.|[-+*|^(),_e=. ⊕é\t]){0,10}") {
        let game = text.parse::<Game>();
        let position = text.parse::<Position>();
        if let Ok(game) = &game {
            prop_assert_eq!(&game.to_string().parse::<Game>().unwrap(), game);
        }
        if let Ok(position) = &position {
            prop_assert_eq!(&position.to_string().parse::<Position>().unwrap(), position);
        }
        for error in [game.err(), position.err(), text.parse::<Axis>().err()].into_iter().flatten() {
            prop_assert!(error.to_string().ends_with('^'));
        }
    }
}

#[test]
fn lines_are_the_same_wherever_the_blocks_end() {
    let text = "\u{feff}é\r\n\r\n∅ 𝔾\rb\n\u{feff}c";
    let little_endian = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [Vec::from(text), little_endian, big_endian] {
        for block in 1..bytes.len() {
            let budget = Budget::new(None);
            let source = BufReader::with_capacity(block, &bytes[..]);
            let mut reader = TextReader::new(source, String::new(), &budget);
            let mut lines = Vec::new();
            while let Some((number, line)) = reader.next_line().unwrap() {
                lines.push(format!("{number}:{line}"));
            }
            assert_eq!(lines, ["1:é", "2:", "3:∅ 𝔾", "4:b", "5:c"]);
        }
    }
}
