//! Text is compared as it was typed, even if YAML would read it as a number, a boolean or null.

use crate::made_up::{MadeUp, TASK};
use crate::support::{perf_events, perfspec, run};

const TEXTS: [&str; 13] = ["0x10", "0o7", "0b11", "+5", "-0", "007", "1e3", "1.10", "4K", "1_000", "True", "null", "~"];

fn named(comm: &str) -> MadeUp {
    MadeUp::sampling(0).comm(TASK, comm).mapping(0, 5, comm).sample(1, &[])
}

#[test]
fn a_name_that_looks_like_a_number_equals_itself_in_every_matcher() {
    for text in TEXTS {
        let stored = named(text).pipe();
        stored.judge(&format!("samples: {{}}, none: {{ comm: {text} }}")).exits(1);
        stored.judge(&format!("samples: {{}}, all: {{ comm: {{ not: {text} }} }}")).exits(1);
        let everywhere =
            format!("samples: {{ comm: {text} }}, all: {{ dso: [other, {text}] }}, sequence: [comm: {text}]");
        stored.judge(&everywhere).exits(0);
    }
    named("16").holds("samples: {}, none: { comm: 0x10 }");
    named("a ").holds("samples: {}, all: { comm: 'a ' }, none: { comm: a }");
}

#[test]
fn matrix_and_shared_values_stay_as_they_were_typed() {
    for text in TEXTS {
        let stored = named(text).comm(TASK, &format!("x{text}")).sample(1, &[]).pipe();
        stored.add_file("shared.yaml", &format!("shared: {{ kept: {text} }}"));
        let expect = "expect: [{ samples: {}, first: { comm: $kept, dso: $own }, last: { comm: x$own } }]";
        stored.run(&format!("use: shared.yaml\nmatrix: {{ own: [{text}] }}\n{expect}")).exits(0);
    }
}

#[test]
fn a_case_keeps_the_name_that_its_number_gives_it() {
    named("a").pipe().run("matrix: { n: [0x1] }\nexpect: [{ samples: {}, count: $n }]").exits(0).says("[n=1]");
}

#[test]
fn a_step_gets_its_text_as_it_was_typed() {
    let Some(()) = perf_events() else { return };
    let spec = tempfile::Builder::new().suffix(".yaml").tempfile().unwrap();
    let text = "about: Typed.\nsnapshot: none\nevents: { names: { event: 'dummy:u', track: [comm] } }
workload: [rename: 0x10, rename: 1.10, rename: { to: null }]
expect: [{ records: COMM, sequence: [comm: '0x10', comm: '1.10', comm: 'null'] }]\n";
    std::fs::write(&spec, text).unwrap();
    run(perfspec(["run"]).arg(spec.path())).exits(0);
}

#[test]
fn the_words_absent_and_present_can_be_text() {
    named("absent").fails("samples: {}, none: { comm: 'absent' }", "write \"== absent\"");
    named("absent").holds("samples: {}, all: { comm: '== absent' }, none: { comm: '== present' }");
    named("present").holds("samples: {}, all: { comm: '== present' }, none: { comm: '== absent' }");
}
