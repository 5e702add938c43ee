//! The memory limit. The program ends with status 3 once its resident set passes it, so a job that ends well
//! has kept to it.

use crate::shell;

#[test]
fn large_numbers_and_many_threads_keep_to_the_limit() {
    let jobs = [
        "table nim 0..40000 --of '2^a' --summary",
        "table aux 1 2 0..40000 --of '2^c + value' --summary",
        "table nim 0..3 0..1999 --of '2^(100000+b)' --format terms --offset 0",
        "list nim 0..40000 --where 1 --count --by 'bitlen(2^a) % 3'",
        "list nim 0..40000 --where 1 --of '2^(a % 3000)' --format csv",
        "plot nim 0..40000 --of '2^30000 + a' -o plot.png",
        "table aux 0..127 0..255 0..255 --format csv",
    ];
    for job in jobs {
        let limited =
            shell(&format!("(grundy {job} --threads 64 --memory 20MB; echo $? >&2) | cksum"));
        assert_eq!(limited.err, "0\n", "{job}");
    }
}

#[test]
fn windows_that_are_read_in_parts_lose_no_cell() {
    let summary = shell("grundy table nim 0..20000 --of '2^a' --summary").out;
    let sum = (num_bigint::BigUint::ONE << 20001u32) - 1u8;
    assert!(summary.starts_with(&format!("cells 20001\nsum {sum}\nmin 1\n")));

    let listed = shell("grundy list nim 0..9000 --where 'a % 2' --of '2^a' --first 4000").out;
    let expected =
        (1..8000u32).step_by(2).map(|a| format!("{a}: {}\n", num_bigint::BigUint::ONE << a));
    assert!(listed == expected.collect::<String>());

    let failed = shell("grundy list nim 0..9000 --where 1 --of '2^a / (a - 8000)'");
    assert_eq!((failed.status, failed.out.lines().count()), (Some(2), 8000));
}

#[test]
fn what_cannot_fit_is_refused() {
    let jobs = [
        "value 'sub(1..2*10^6:2)' 100",
        "table nim 0..1 0..10^8",
        "table nim 0..1 0..10^7 --format latex",
        "list nim 0..10^8 --where 1 --of value --json",
        "period nim 0.. --of '2^(a % 50000)' --limit 20000",
        "value 'graph(/dev/stdin)' a",
        "value nim -",
    ];
    for job in jobs {
        let outcome = shell(&format!("yes | tr -d '\\n' | grundy {job} --memory 20MB > /dev/null"));
        assert!(outcome.status == Some(3) && outcome.err.contains("20 MB"), "{job}: {outcome:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_small_address_space_aborts_nothing() {
    let cube = "grundy table aux 0..255 0..255 0..255 --summary --threads 64";
    let outcome = shell(&format!("ulimit -v 1000000; for run in 1 2 3 4 5 6; do {cube}; done"));
    assert_eq!(outcome.out.matches("sum 6278085114").count(), 6, "{outcome:?}");

    let outcome = shell("ulimit -v 300000; grundy value 'rule(n: n+1)' 0 --memory 1TB");
    assert!(outcome.status == Some(3) && outcome.err.contains("ulimit allows"), "{outcome:?}");
}

#[test]
fn a_refusal_reads_as_sense() {
    let vast = shell("grundy value 'moore(200,100)' $(seq 1001 1200) --method definition").err;
    assert!(vast.contains("would take over 1e300"), "{vast}");
    let timeless = shell("grundy period nim 0.. --of 'a % 7' --limit 10^18").err;
    assert!(timeless.contains("PB of memory, and the memory limit"), "{timeless}");
}
