//! Each mistake gets its exit status and a message that names the cause.

use crate::shell;

fn assert_fails(status: i32, cases: &[(&str, &str)]) {
    for (arguments, cause) in cases {
        let outcome = shell(&format!("grundy {arguments}"));
        assert!(
            outcome.status == Some(status) && outcome.err.contains(cause) && outcome.out.is_empty(),
            "{arguments}: {outcome:?}"
        );
    }
}

#[test]
fn bad_input_has_status_two() {
    assert_fails(
        2,
        &[
            ("", "Usage"),
            ("tabel aux 1 2 3", "'table'"),
            ("table aux 0..3 --sumary", "'--summary'"),
            ("value axu 1 2 3", "did you mean `aux`?"),
            ("value aux", "<POSITION>"),
            ("value 'nim + nim' 1 2 3", "`nim + nim` takes 2 heaps, but 3 were given"),
            ("table 'aux + nim' 0..3", "takes 4 heaps, but 1 was given"),
            ("value aux 1 -2 3", "negative"),
            ("table aux -1..5 2 3", "negative"),
            ("value nim 1,000", "ambiguous"),
            ("value aux 1 2 3 --of valeu", "did you mean `value`?"),
            ("value aux 1 2 3 --method defintion", "did you mean `definition`?"),
            ("value aux 1 2 3 --threads 0", "--threads"),
            ("value aux 1 2 3 --memory lots", "such as 400MB"),
            ("value \"$(printf '\\377')\" 1", "UTF-8"),
            ("moves aux 1 2 3 --to some", "a number, `any` or `best`"),
            ("table aux 1 0.. 3", "heap b has no end"),
            ("period aux 1 2 3", "one open range, such as `0..`, but there are 0"),
            ("period aux 0.. 0.. 0..", "but there are 3"),
            ("period aux 1..2 0.. 0..", "every other heap fixed"),
            ("period aux 1 2 0.. --limit 0", "at least 1"),
            ("gaps nim 5 6 --from 0", "counted from 1"),
            ("theorems --side 8", "--verify"),
            ("theorems --verify --side 0", "at least 1"),
            ("table aux b=0..3 0..3", "two heaps are called `b`"),
            ("table aux value=0..3", "cannot name a heap"),
            ("table aux 0..3 --format cvs", "did you mean `csv`?"),
            ("table aux 0..3 --format csv --json", "different formats"),
            ("table aux 0..3 -o table.xlsx", "add --format"),
            ("table aux 0..3 --summary -o table.npy", "not as npy"),
            (
                "table aux 0..3 -o missing/table.csv",
                "cannot write `missing/table.csv`: No such file",
            ),
            ("table nim 0..3 x", "unknown name `x`; the heaps before this axis are a"),
            ("table nim b 0..3", "only the heaps before its own"),
            ("table nim 0..3 a-1", "a heap cannot be -1, in the axis of heap b, a = 0"),
            ("table nim 0..3 9..a", "the axes give no position"),
            ("table nim 0..3 0..a --format npy", "rows of one length"),
            ("table nim 0..3 --of 'value(a-1)' --format npy", "no blank cell"),
            ("table nim 0..3 --of 'value(a-1)' --format bfile", "no hole"),
            ("table aux 0..3 0..3 0..3 --format terms", "three ranges or more"),
            ("table nim 0..3 --offset 1", "for the formats bfile and terms"),
            ("table nim 0..3 --of '1/(a-2)'", "division by zero, at position 2"),
            ("value nim 0 --of 'value(a-1)'", "asks about a negative heap"),
            ("value nim 1 2 --of 'value(a)'", "takes 2 heaps or none, but has 1 argument"),
            ("value nim 1 2 --of 'gap(0)'", "counted from 1"),
            ("value kayles [2,4] --of a", "`a` is split"),
            ("value nim 3 --where 'a > 1'", "no option `--where`, which is for `table`, `list`"),
            ("table nim 0..3 --where 'a > 1'", "`list` gives the positions"),
            ("list nim 0..", "give --first"),
            ("list nim 0..3 0.. --first 1", "only the first range"),
            ("list nim 0..3 0..3 --format terms", "say which with --of"),
            ("list nim 0..3 --by a", "--count"),
            ("list nim 0..3 --where 'value = 0'", "write `==`"),
            ("list nim N=0..3 --where 'outcome == N'", "`N` is an outcome"),
            ("check nim 0..3 --claim 'a ^ 1'", "write `xor` or `**`"),
            ("check nim 0..3 --claim 1 --where 'a > 3'", "no position meets the condition"),
            ("check nim 0..3 --claim 'value(a-9)'", "no position is left: 4 skipped"),
            ("check nim 0..3 --claim 'deficit == 0' --misere", "only for normal play"),
            ("plot nim 1 2 -o plot.png", "one, two or three ranges"),
            ("plot nim 0..3 -o plot.jpg", "must end in .png, .pdf, .svg or .html"),
            ("period 'sub(2)' 0.. --for j=1..3", "stands for no number"),
            ("period 'sub(k)' 0.. --for k=0..3", "for k = 0: an amount must be at least 1"),
            ("value @missing.txt 1", "cannot read `missing.txt`"),
            ("table aux 0..3 -o .", "Is a directory"),
            (
                "table '(nim + nim) | (nim + nim)' 0..3 0..3 0..3 0..3 --method sweep",
                "`sweep` cannot compute",
            ),
        ],
    );
}

#[test]
fn too_large_has_status_three_and_an_estimate() {
    assert_fails(
        3,
        &[
            ("table aux 0..10^6 0..10^6 0..10^6 --summary --memory 1GB", "of memory and"),
            (
                "table aux 0..1023 0..1023 0..1023 --summary --memory 100kB",
                "the memory limit is 100 kB",
            ),
            ("table aux 0..2 0..12 0..10^15 --of deficit --summary", "--force lifts it"),
            ("table nim 0..10^18", "years"),
            ("table nim 0..10^10 0..10^10 --of a*b --summary", "1.0e20 cells"),
            ("table nim 0..10^400 --of a*a --summary", "cells"),
            (
                "table aux 0..70000 0..70000 0..70000 --summary --memory 1TB",
                "as far as the sweep counts",
            ),
            ("value aux 3000 3000 3000 --method definition --memory 1GB", "of memory"),
            ("value aux 7 2^70+12600 2^90+12345", "(by gap-bound) and at most"),
            ("value nim 2^40+600 2^50+2^39+12345 --of threshold", "No result settles A("),
            ("table aux 7 2^70+12600 2^90+12340..2^90+12350", "No result settles N(7, "),
            ("period aux 1 10^7 0..", "years"),
            ("theorems --verify --side 10^5", "of memory"),
            ("check aux 0..10^6 0..10^6 0..10^6 --claim 'value >= a'", "years"),
            ("plot nim 0..99 --of '2^a' -o plot.png", "within 2^62"),
            ("plot nim 0..9999 0..9999 -o plot.html", "a PNG reduces any table"),
            ("value 'rule(n: n+1)' 0 --memory 10MB", "the memory limit"),
            ("value nim 2^2^30", "a million bits"),
            ("moves nim 1 --to 2^2^30", "a million bits"),
        ],
    );
}

#[test]
fn no_period_has_status_one() {
    let outcome = shell("grundy period aux 1 24 0.. --limit 500");
    assert_eq!((outcome.status, outcome.out.as_str()), (Some(1), "no period found in 500 terms\n"));
}

#[test]
fn a_bad_line_of_input_is_named_and_earlier_answers_stand() {
    let outcome = shell(
        r"printf '\357\273\2771 5 6\r\n\n# a comment\n(2, 5, 6)\r0 5 6\n3 five 6\n' | grundy value aux -",
    );
    assert_eq!((outcome.status, outcome.out.as_str()), (Some(2), "11\n13\n3\n"));
    assert!(outcome.err.contains("line 6: expected a number"), "{outcome:?}");
}

#[test]
fn the_default_memory_limit_follows_the_process_limit() {
    let outcome = shell("ulimit -v 500000; grundy table aux 0..60000 0..60000 0..60000 --summary");
    assert!(
        outcome.status == Some(3) && outcome.err.contains("the memory limit is 256 MB"),
        "{outcome:?}"
    );
}
