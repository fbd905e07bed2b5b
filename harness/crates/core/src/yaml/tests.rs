//! Tests that the reader gives valid YAML its standard meaning, and that printed text reads back unchanged.

use super::{Kind, Node, parse, print, value};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "b: ", "c:", "é", "0", "7", "0x1f", "-3", "+5", "1.5", "1e3", "007", "~", "true", "null", "x:u", " ", "  ", "\n", "\n  ",
    "\t", "- ", "-", ", ", "[", "]", "{", "}", "? ", ":", "'", "\"", "\\", "\\u", "#", " # note", "|", ">", "|-\n  ", "&x ", "*x",
    "*x ", "!", "!!str ", "!<", "%", "%YAML 1.1\n", "%TAG ", "---", "...", "\u{85}", "\u{2028}", "@", "<<: ",
];

fn check_ranges(node: &Node, text: &str) {
    assert!(text.get(node.at.range.start as usize..node.at.range.end as usize).is_some(), "{node:?} in {text:?}");
    match &node.kind {
        Kind::List(items) => items.iter().for_each(|item| check_ranges(item, text)),
        Kind::Map(entries) => {
            entries.iter().flat_map(|(key, value)| [key, value]).for_each(|part| check_ranges(part, text))
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn valid_yaml_has_its_standard_meaning_and_any_text_gives_valid_offsets(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..10)) {
        let text = pieces.concat();
        let ours = parse(&text, 0);
        match &ours {
            Ok(node) => check_ranges(node, &text),
            Err(error) => prop_assert!(text.is_char_boundary(error.offset as usize)),
        }
        let ended = format!("{}\n", text.strip_suffix('\n').unwrap_or(&text));
        // Profiles are read by `serde_yaml`, and specs must mean the same. Only tags differ, which our reader refuses.
        if let Ok(theirs) = serde_yaml::from_str::<serde_yaml::Value>(&ended) && !text.contains('!') {
            prop_assert_eq!(ours.as_ref().map(|node| value(node, None)).ok(), Some(theirs));
        }
    }
}

#[test]
fn a_node_knows_its_own_text() {
    let text = "é: [one, 'two, too'] # note\nnext: &x { a: 1 }\nagain: *x\n";
    let document = parse(text, 0).unwrap();
    let written = |node: &Node| &text[node.at.range.start as usize..node.at.range.end as usize];
    let (key, list) = document.entry("é").unwrap();
    let Kind::List(items) = &list.kind else { panic!("{list:?}") };
    assert_eq!([key, list, &items[1]].map(written), ["é", "[one, 'two, too']", "'two, too'"]);
    assert_eq!(written(&document.entry("again").unwrap().1), "&x { a: 1 }");
}

#[test]
fn a_tag_before_a_comma_is_refused_and_such_text_is_kept() {
    for text in ["{a: !=1, b: 2}", "[!, x]", "[!<a>,b]"] {
        assert!(parse(text, 0).unwrap_err().message.contains("put it in quotes"), "{text}");
    }
    assert_eq!(print(&parse("['!=1,2', a!,b]", 0).unwrap()), "- '!=1,2'\n- a!\n- b\n");
}

#[test]
fn text_that_looks_like_something_else_is_printed_as_text() {
    let text = r#"["0x10", 16, "true", true, "", ~, "6.10", "007", "a: b", "*x", "!=1", "a\nb", "\e", -1, {"<<": []}]"#;
    let document = parse(text, 0).unwrap();
    assert_eq!(parse(&print(&document), 0).unwrap(), document);
}

#[test]
fn numbers_and_flags_are_printed_as_they_were_typed() {
    let document = parse("[0x10, 1.10, 1e3, +5, True, ~, TYPED]", 0).unwrap();
    assert_eq!(print(&document), "- 0x10\n- 1.10\n- 1e3\n- +5\n- True\n- ~\n- TYPED\n");
    assert_eq!(super::print_briefly(&document), "[0x10, 1.10, 1e3, +5, True, ~, TYPED]\n");
}

#[test]
fn unprintable_text_reads_back_from_the_brief_form() {
    let document = parse(r#"["a\x7f", "a\x85b", "a\u2028b", "\ufeffa", "\uffff"]"#, 0).unwrap();
    assert_eq!(parse(&super::print_briefly(&document), 0).unwrap(), document);
}
