//! The tables here are written as DWARF's call frame instructions. The tests of `decode` unwind real programs.

use super::made_up::*;
use crate::abi::Arch::{Aarch64, X86_64};
use crate::abi::callchain::Cut;
use proptest::prelude::*;

const LEAF: &[u8] = &[];
/// The frame has 24 bytes, and the frame pointer is saved below the return address.
const SAVES_FP: &[u8] = &[0x0e, 24, 0x86, 2];
/// The frame address is the frame pointer plus 16.
const USES_FP: &[u8] = &[0x0c, 6, 16];
const OUTERMOST: &[u8] = &[0x07, 16];
const FUNCTIONS: &[&[u8]] = &[LEAF, SAVES_FP, USES_FP, OUTERMOST];
/// The stack of a call of each function by the next.
const CALLS: [u64; 7] = [0x210, 0, STACK + 40, 0x310, 0, 0, 0x410];

fn x86(functions: &[&[u8]], [pc, fp]: [u64; 2], stack: &[u64]) -> (Vec<u64>, Option<Cut>) {
    unwound(X86_64, eh_frame(X86_64, false, functions), [pc, fp, 0], stack)
}

#[test]
fn a_caller_gets_the_registers_that_its_callee_saved() {
    assert_eq!(x86(FUNCTIONS, [0x100, 0], &CALLS), (vec![0x100, 0x20f, 0x30f, 0x40f], None));
}

#[test]
fn a_call_at_the_end_of_a_function_belongs_to_that_function() {
    assert_eq!(x86(&[LEAF, OUTERMOST, LEAF], [0x100, 0], &[0x300]), (vec![0x100, 0x2ff], None));
}

#[test]
fn a_register_that_the_epilogue_has_popped_keeps_its_value() {
    let popped: &[u8] = &[0x86, 2];
    assert_eq!(x86(&[popped, USES_FP, OUTERMOST], [0x100, STACK], &[0x210, 0x310]).1, None);
}

#[test]
fn each_way_to_be_cut_short_has_its_reason() {
    let with = |index: usize, word: u64| {
        let mut stack = CALLS;
        stack[index] = word;
        x86(FUNCTIONS, [0x100, 0], &stack)
    };
    assert_eq!(x86(FUNCTIONS, [0x100, 0], &CALLS[..6]), (vec![0x100, 0x20f, 0x30f], Some(Cut::StackCopy)));
    assert_eq!(with(3, 0x910), (vec![0x100, 0x20f, 0x90f], Some(Cut::NoTable)));
    assert_eq!(with(3, UNMAPPED + 1), (vec![0x100, 0x20f, UNMAPPED], Some(Cut::NoMapping)));
    assert_eq!(with(3, UPROBES), (vec![0x100, 0x20f], Some(Cut::Uprobe)));
    for (index, damaged, frames) in [(3, 0, 2), (3, u64::MAX, 2), (2, STACK, 3), (2, 0, 3)] {
        let (found, cut) = with(index, damaged);
        assert_eq!((found.len(), cut), (frames, Some(Cut::Damaged)), "{index} {damaged}");
    }
    let needs_bx: &[u8] = &[0x0c, 3, 8];
    assert_eq!(x86(&[needs_bx], [0x100, 0], &CALLS), (vec![0x100], Some(Cut::Registers)));
}

#[test]
fn a_damaged_table_is_not_guessed_past() {
    let (unknown_instruction, endless_expression): (&[u8], &[u8]) = (&[0x3f], &[0x0f, 3, 0x2f, 0xfd, 0xff]);
    for damaged in [unknown_instruction, endless_expression] {
        let found = x86(&[LEAF, damaged, OUTERMOST], [0x100, STACK + 8], &[0x210, 0, 0x310]);
        assert_eq!(found, (vec![0x100, 0x20f], Some(Cut::Damaged)));
    }
}

#[test]
fn code_without_a_table_is_unwound_only_where_its_frame_is_known() {
    assert_eq!(x86(&[OUTERMOST], [STUBS, 0], &[0x110]), (vec![STUBS, 0x10f], None));
    assert_eq!(x86(&[OUTERMOST], [GENERATED, STACK + 8], &[0, 0, 0x110]), (vec![GENERATED, 0x10f], None));
    assert_eq!(x86(&[OUTERMOST], [GENERATED, STACK], &[0, UNMAPPED + 1]), (vec![GENERATED], Some(Cut::NoTable)));
    assert_eq!(x86(&[LEAF], [0x100, 0], &[ENTRY + 8]), (vec![0x100, ENTRY + 7], None));
    assert_eq!(x86(&[LEAF], [0x100, STACK], &[ENTRY + 8]).1, Some(Cut::NoTable));
}

#[test]
fn a_loop_through_signal_frames_ends() {
    let stays_in_place: &[u8] = &[0x0e, 0, 0x90, 0];
    let (frames, cut) = unwound(X86_64, eh_frame(X86_64, true, &[stays_in_place]), [0x100, 0, 0], &[0x100]);
    assert_eq!((frames.len(), cut), (8192, Some(Cut::Limit)));
}

#[test]
fn arm_has_a_link_register_signed_addresses_and_a_signal_frame_without_a_table() {
    let (signs_and_saves, outermost): (&[u8], &[u8]) = (&[0x2d, 0x0e, 16, 0x9e, 1], &[0x07, 30]);
    let arm = |stack: &[u64]| {
        unwound(Aarch64, eh_frame(Aarch64, false, &[LEAF, signs_and_saves, outermost]), [0x100, 0, 0x210], stack)
    };
    assert_eq!(arm(&[0, 0x002a_0000_0000_0310]), (vec![0x100, 0x20f, 0x30f], None));
    // The signal interrupted the leaf function, so its saved link register is needed too.
    let saved = [&[0, SIGNAL_RETURN + 4][..], &[0; 39 + 30], &[0x310, STACK + 1024, 0x120]].concat();
    assert_eq!(arm(&saved), (vec![0x100, 0x20f, SIGNAL_RETURN + 4, 0x120, 0x30f], None));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_bytes_give_a_stack(kind: u8, words in 0..8u8, rest in prop::collection::vec(0..24u8, 0..80)) {
        unwind_any(&[&[kind, words][..], &rest].concat());
    }

    #[test]
    fn a_changed_byte_in_a_table_leaves_the_frames_below_it(place: prop::sample::Index, byte: u8) {
        let mut sections = eh_frame(X86_64, false, FUNCTIONS);
        let intact = eh_frame(X86_64, false, &FUNCTIONS[..2]).eh_frame.bytes.len();
        *place.get_mut(&mut sections.eh_frame.bytes[intact..]) = byte;
        let (frames, _) = unwound(X86_64, sections, [0x100, 0, 0], &CALLS);
        prop_assert!(frames.starts_with(&[0x100, 0x20f, 0x30f]), "{frames:x?}");
    }
}
