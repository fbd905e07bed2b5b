//! A callchain whose user frames lie elsewhere is never taken for the whole stack.

use crate::made_up::{MadeUp, USER as IN_USER_MODE, record, words};
use serde_json::json;

const CALLCHAIN: u64 = 1 << 5;
const KERNEL: u64 = 128u64.wrapping_neg();
const USER: u64 = 512u64.wrapping_neg();
const USER_DEFERRED: u64 = 640u64.wrapping_neg();
const IN_KERNEL: u64 = 0xffff_ffff_8100_0010;

fn deferred() -> MadeUp {
    let sample = MadeUp::sampling(CALLCHAIN)
        .with_attr(40, 3 << 38)
        .sample(IN_KERNEL, &words(&[4, KERNEL, IN_KERNEL, USER_DEFERRED, 0x47]));
    sample.sideband(22, IN_USER_MODE, &[&words(&[0x47, 1, 0x4000])])
}

fn dwarf() -> MadeUp {
    let event = MadeUp::sampling(CALLCHAIN | 3 << 12).with_attr(40, 1 << 22).with_attr(88, 8);
    event.sample(IN_KERNEL, &words(&[2, KERNEL, IN_KERNEL, 2, 8, 0x4000, 8]))
}

fn lbr() -> MadeUp {
    let event = MadeUp::sampling(CALLCHAIN | 1 << 11).with_attr(72, 1 << 11 | 1);
    event.sample(IN_KERNEL, &words(&[4, KERNEL, IN_KERNEL, USER, 0x5000, 1, 0x4000, 0x5000, 0]))
}

fn each_kind() -> [(MadeUp, &'static str); 3] {
    [(deferred(), "frames are deferred"), (dwarf(), "DWARF stacks"), (lbr(), "LBR call stacks")]
}

#[test]
fn a_deferred_record_is_joined_to_its_samples() {
    let sample = &deferred().pipe().samples()[0];
    assert_eq!((&sample["user_callchain"], sample.get("callchain_cut")), (&json!(["0x4000"]), None));
    // The cookie is no frame.
    assert_eq!(sample["callchain_symbols"], json!(["[unknown]", "[unknown]"]));
    deferred().holds("samples: {}, is: { user_callchain: [0x4000], callchain_symbols.length: 2 }");
    assert_eq!(crate::samples(&deferred().pipe().path())[0]["user_callchain"], json!(["0x4000"]));
}

#[test]
fn a_deferred_record_may_come_many_rounds_later_or_before_its_sample() {
    const FINISHED_ROUND: u32 = 68;
    let sampled = |event: MadeUp, cookie| event.sample(IN_KERNEL, &words(&[2, USER_DEFERRED, cookie]));
    let answered = |event: MadeUp, cookie| event.sideband(22, IN_USER_MODE, &[&words(&[cookie, 1, cookie << 12])]);
    let mut recording = sampled(MadeUp::sampling(CALLCHAIN).with_attr(40, 3 << 38), 1);
    for cookie in 2..2000 {
        recording = sampled(answered(sampled(recording, cookie), cookie), cookie);
        // This is more than the sorter holds back in any case.
        recording = recording.sideband(1000, 0, &[&[0; 8000]]).then(&record(FINISHED_ROUND, 0, &[]));
    }
    let stored = answered(recording, 1).pipe();
    let expectations = "{ samples: {}, count: 3997, all: { user_callchain.0: callchain.1 * 4096 } }";
    stored.run(&format!("expect: [{expectations}, {{ records: {{ type: 1000 }}, count: 1998 }}]")).exits(0);
}

#[test]
fn a_sample_whose_deferred_record_is_missing_says_so() {
    let recording = deferred().sample(IN_KERNEL, &words(&[4, KERNEL, IN_KERNEL, USER_DEFERRED, 0x48]));
    recording.pipe().decode("text").exits(0).says("1 short call stack with callchain_cut=no_record");
    recording.holds("samples: {}, sequence: [callchain_cut: absent, callchain_cut: no_record]");
    recording
        .fails("samples: {}, none: { user_callchain: { contains: 0x5000 } }", "record with the user frames is missing");
}

#[test]
fn any_is_settled_by_one_whole_stack_in_either_order() {
    let sampled = |event: MadeUp, cookie| event.sample(IN_KERNEL, &words(&[2, USER_DEFERRED, cookie]));
    for cookies in [[0x47, 0x48], [0x48, 0x47]] {
        let recording = cookies.into_iter().fold(MadeUp::sampling(CALLCHAIN).with_attr(40, 3 << 38), sampled);
        let recording = recording.sideband(22, IN_USER_MODE, &[&words(&[0x47, 1, 0x4000])]);
        recording.holds("samples: {}, any: { user_callchain: { contains: 0x4000 } }");
        recording
            .fails("samples: {}, any: { user_callchain: { contains: 0x5000 } }", "`callchain_cut: absent` selects");
    }
}

#[test]
fn decode_and_the_reader_say_where_the_frames_are() {
    for (recording, place) in [(dwarf(), "DWARF stacks"), (lbr(), "LBR call stacks")] {
        let stored = recording.pipe();
        assert!(crate::decode(&stored.path(), "text").exits(0).stderr.contains(place));
        let report = perfspec::reader::read(stored.path(), |_| std::ops::ControlFlow::Continue(())).unwrap();
        assert!(report.warnings.concat().contains(place));
    }
}

#[test]
fn what_depends_on_the_symbols_of_missing_frames_cannot_be_decided() {
    for (recording, why) in [(dwarf(), "lacks a register"), (lbr(), "LBR call stacks")] {
        recording.fails("samples: {}, all: { callchain_symbols: { each: '[unknown]' } }", why);
        recording.fails("samples: {}, each: callchain_symbols, groups: 1", why);
    }
}

#[test]
fn what_depends_on_the_missing_frames_cannot_be_decided() {
    for (recording, place) in each_kind() {
        for expectation in [
            "samples: {}, none: { callchain: { contains: 0x4000 } }",
            "samples: { callchain: { contains: 0x4000 } }, count: 0",
            "samples: {}, all: { callchain.length: '< 5' }",
            "samples: {}, none: { callchain.-1: 0x4000 }",
            "samples: {}, all: { callchain.7: absent }",
            "samples: {}, none: { callchain: { ends_with: [0x4000] } }",
            "samples: {}, same: [callchain]",
            "samples: {}, sum: { callchain.length: '< 5' }",
            "samples: {}, none: { ip: callchain.length }",
            "samples: {}, name: all, count: 1 }, { samples: {}, count: '< all.first.callchain.length'",
        ] {
            recording.fails(expectation, place);
        }
    }
}

#[test]
fn the_kernels_frames_are_still_evidence() {
    for (recording, _) in each_kind() {
        recording.holds(&format!(
            "samples: {{}}, is: {{ callchain: {{ starts_with: [KERNEL], contains: {IN_KERNEL} }}, callchain.1: ip }}"
        ));
        recording.fails("samples: {}, is: { callchain: { starts_with: [USER] } }", "callchain was");
    }
}

#[test]
fn the_marker_and_the_cookie_of_a_deferred_chain_can_be_matched() {
    deferred().holds(
        "records: CALLCHAIN_DEFERRED, name: rest, count: 1 }, \
         { samples: {}, is: { callchain: { ends_with: [USER_DEFERRED, rest.first.cookie] }, callchain.-1: rest.first.cookie }",
    );
    let whole = MadeUp::sampling(CALLCHAIN).with_attr(40, 1 << 38).sample(0x5000, &words(&[2, USER, 0x5000]));
    whole.holds("samples: {}, none: { callchain: { contains: 0x4000 } }");
}

#[test]
fn frames_that_were_never_recorded_are_not_absent() {
    let chain = |event: MadeUp, chain: &[u64]| event.sample(0x5000, &words(&[&[chain.len() as u64], chain].concat()));
    let limited = |frames: u64| MadeUp::sampling(CALLCHAIN).with_attr(104, frames << 32);
    let lacks_main = "samples: {}, none: { callchain: { contains: 0x4000 } }";
    let excluded = chain(MadeUp::sampling(CALLCHAIN).with_attr(40, 1 << 22), &[KERNEL, IN_KERNEL]);
    excluded.fails(lacks_main, "exclude_callchain_user");
    excluded.holds(&format!("samples: {{}}, all: {{ callchain: {{ contains: {IN_KERNEL} }} }}"));
    let cut = chain(limited(1), &[USER, 0x5000]);
    cut.fails(lacks_main, "reached its limit");
    cut.holds("samples: {}, is: { callchain_cut: limit }");
    cut.holds("samples: {}, all: { callchain: { contains: 0x5000 }, callchain.length: 2 }");
    chain(limited(0), &[&[USER][..], &[0x5000; 127]].concat()).fails(lacks_main, "reached its limit");
    chain(limited(0), &[&[USER, 0x5000][..], &[0; 126]].concat()).holds(lacks_main);
    chain(limited(2), &[USER, 0x5000]).holds(lacks_main);
}
