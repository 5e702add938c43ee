//! The fields of each command's JSON, on which users' programs rely.

use serde_json::Value;

use crate::shell;

#[rustfmt::skip]
const ANSWERS: &[(&str, &str)] = &[
    ("value nim 2^70 1", r#"{"value":1180591620717411303425}"#),
    ("value aux 1 2 3 --of value,depth", r#"{"value":[6,6]}"#),
    ("value kayles 9 --of genus", r#"{"value":4,"genus":[0,4,6]}"#),
    ("value 'rule(n: n; n-1)' 1 --draws", r#"{"value":null,"infinite":[]}"#),
    ("moves aux 3 5 6", r#"{"value":14,"moves":[[0,5,5]],"complete":true}"#),
    ("moves kayles 4 --to 0", r#"{"value":1,"moves":[[[1,1]]],"complete":true}"#),
    ("moves cram 2 2 --to any --first 1", r###"{"value":0,"moves":[["##/.."]],"names":["r1c1-r1c2"],"complete":false}"###),
    ("gaps aux 1 2 3 --first 3", r#"{"gaps":[6,7,8]}"#),
    ("table nim 0..4:2 10^30", r#"{"game":"nim","of":"value","axes":[{"name":"a","first":0,"last":4,"step":2},{"name":"b","fixed":1000000000000000000000000000000}],"shape":[3],"values":[1000000000000000000000000000000,1000000000000000000000000000002,1000000000000000000000000000004]}"#),
    ("table aux 0..1 a..1 '{1,3}' --misere", r#"{"game":"aux","misere":true,"of":"value","axes":[{"name":"a","first":0,"last":1},{"name":"b","follows":"a..1"},{"name":"c","sizes":[1,3]}],"shape":[2,2,2],"values":[[[0,3],[1,2]],[[3,5],[]]]}"#),
    ("table wythoff 0..3 0..3 --summary", r#"{"cells":16,"sum":39,"min":0,"max":6,"zeros":3}"#),
    ("list wythoff 0..3 0..3 --of depth", r#"{"positions":[[0,0],[1,2],[2,1]],"values":[0,3,3],"count":3,"skipped":0}"#),
    ("list nim 0..3 0..3 --count", r#"{"count":4,"skipped":0}"#),
    ("list nim 0..2 0..2 --count --by a", r#"{"count":3,"skipped":0,"by":"a","counts":[[0,1],[1,1],[2,1]]}"#),
    ("check nim 0..5 --claim 'value < 3'", r#"{"holds":false,"checked":6,"failed":3,"skipped":0,"counterexample":[3],"working":[{"text":"value","value":3}]}"#),
    ("period 'sub(1,k)' 0.. --for k=2..3", r#"{"rows":[{"for":{"k":2},"position":[0],"game":"sub(1,2)","preperiod":0,"period":3,"saltus":0,"proved":true},{"for":{"k":3},"position":[0],"game":"sub(1,3)","preperiod":0,"period":2,"saltus":0,"proved":true}]}"#),
    ("period 'vectors((1,1))' 0.. 0..", r#"{"game":"vectors((1,1))","vector":[2,2],"preperiod":0,"proved":true}"#),
    ("table 'sub(k)' 0..9 --summary --for k=2..3", r#"{"rows":[{"for":{"k":2},"game":"sub(2)","cells":10,"sum":4,"min":0,"max":1,"zeros":6},{"for":{"k":3},"game":"sub(3)","cells":10,"sum":4,"min":0,"max":1,"zeros":6}]}"#),
    ("quotient 'sub(1)'", r#"{"game":"sub(1)","order":2,"p_order":1,"generators":["a"],"relations":["a^2 = 1"],"p_portion":["a"],"heaps":["1","a","1"],"growth":[[1,2,1]],"proved":true,"preperiod":0,"period":2}"#),
];

/// Takes out the fields that say how an answer was found, which may change.
fn without_working(json: &mut Value) {
    match json {
        Value::Object(fields) => {
            fields.retain(|name, _| !["method", "reason", "searched"].contains(&name.as_str()));
            fields.values_mut().for_each(without_working);
        }
        Value::Array(items) => items.iter_mut().for_each(without_working),
        _ => {}
    }
}

#[test]
fn every_command_has_its_fields() {
    for (command, expected) in ANSWERS {
        let outcome = shell(&format!("grundy {command} --json"));
        let mut found: Value = serde_json::from_str(&outcome.out).expect(command);
        without_working(&mut found);
        assert_eq!(found, expected.parse::<Value>().unwrap(), "{command}");
    }
}

#[test]
fn the_working_is_there_too() {
    let json = |command| shell(command).out.parse::<Value>().unwrap();
    let answer = json("grundy value nim 3 5 --json --explain");
    assert!(answer["method"].is_string() && answer["steps"][0]["recalled"] == false);
    assert!(answer["steps"][0]["name"].is_string() && answer["steps"][0]["text"].is_string());
    let period = json("grundy period kayles 0.. --json");
    assert!(period["reason"].is_string() && period["searched"].is_u64());
}
