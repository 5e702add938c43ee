//! The program's own b-files and terms, against those of the OEIS in `../shared/data`.

use sha2::{Digest, Sha256};

use crate::shared::lines;
use crate::shell;

fn printed(arguments: &str) -> String {
    let outcome = shell(&format!("grundy {arguments}"));
    assert_eq!(outcome.status, Some(0), "{arguments}: {}", outcome.err);
    outcome.out
}

#[test]
fn the_hashes_of_the_b_files() {
    for line in lines("oeis_bfile_sha256.txt").unwrap_or_default() {
        let [sequence, hash, _, range, layout] = line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        let row = |game: &str| format!("table '{game}' {range}");
        let arguments = match sequence {
            "A000201" => "list wythoff 1..16180 a..2*a --of a".into(),
            "A002187" => row("dawson"),
            "A002188" => row("grundy"),
            "A003987" => "table nim 0..100 0..100".into(),
            "A004481" => "table wythoff 0..99 0..99".into(),
            "A014586" => row("sub(squares)"),
            "A014589" => row("sub(primes)"),
            "A046695" => row("officers"),
            "A071430" => row("octal(.16)"),
            "A071434" => row("octal(.1377)"),
            "A071435" => row("octal(.177)"),
            "A071436" => row("octal(.56)"),
            "A071452" => row("octal(.11377)"),
            "A236305" => {
                "list nim 0..1024 0..1024 0..1024 --count --by 'max(a,b,c)' --cumulative".into()
            }
            _ => panic!("no command writes {sequence}"),
        };
        let mut file = printed(&format!("{arguments} --format bfile"));
        match layout.strip_prefix("lf+") {
            Some(blank) => file += &"\n".repeat(blank.parse().unwrap()),
            None => file.truncate(file.len() - usize::from(layout == "lf-final")),
        }
        assert_eq!(
            Sha256::digest(file).iter().map(|byte| format!("{byte:02x}")).collect::<String>(),
            hash,
            "{sequence}"
        );
    }
}

#[test]
fn the_terms_of_counts_and_squares() {
    let cases = [
        (
            "A237686",
            "list nim 0..20 0..20 0..20 0..20 --where 'value == 0 and a+b+c+d <= 20' --count --by '(a+b+c+d)/2' --cumulative",
        ),
        (
            "A241523",
            "list nim 0..12 0..12 0..12 0..12 0..12 --count --by 'max(a,b,c,d,e)' --cumulative",
        ),
        ("A307296", "table 'vectors((1,0)*, (0,1)*, (1,1)*, (3,2)*)' 0..9 0..12 --order ascending"),
        ("A307296", "table 'vectors((1,0)*, (0,1)*, (1,1)*, (2,3)*)' 0..9 0..9"),
        ("A030193", "list 'sub(squares)' 0.. --first 40"),
    ];
    for (sequence, arguments) in cases {
        let Some(lines) = lines(&format!("oeis/{sequence}.txt")) else { return };
        let terms = printed(&format!("{arguments} --format terms")).trim().replace(' ', "") + ",";
        assert!(lines[0].starts_with(&terms) && terms.len() > 30, "{sequence}: {terms}");
    }
}

#[test]
fn wythoffs_game_on_three_heaps() {
    let game = "vectors((1,0,0)*,(0,1,0)*,(0,0,1)*,(1,1,0)*,(1,0,1)*,(0,1,1)*,(1,1,1)*)";
    let listed = printed(&format!(
        "list '{game}' 0..100 0..100 0..100 --where 'value == 0 and a <= b and b <= c'"
    ));
    assert!(listed.starts_with("0 0 0\n0 1 2\n") && listed.contains("\n1 3 3\n"));
    assert_eq!(
        listed.split_whitespace().map(|size| size.parse::<u64>().unwrap()).sum::<u64>(),
        173_895
    );
}
