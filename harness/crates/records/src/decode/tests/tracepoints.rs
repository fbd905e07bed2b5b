use crate::abi::bits::sample;
use crate::abi::{attr, record_type};
use crate::capture::{Event, Tracepoint};
use crate::decode::{Catalog, Endian, Source, tracepoint};
use crate::testing::{event, name, pair, record};
use crate::value::{Value, field};

const FORMAT: &str = "name: example
ID: 9
format:
\tfield:short level;\toffset:0;\tsize:2;\tsigned:1;
\tfield:unsigned char mac[2];\toffset:2;\tsize:2;\tsigned:0;
\tfield:char comm[TASK_COMM_LEN];\toffset:4;\tsize:8;\tsigned:0;
\tfield:const char * buf;\toffset:12;\tsize:8;\tsigned:0;
\tfield:int args[2];\toffset:20;\tsize:8;\tsigned:1;
\tfield:__data_loc char[] path;\toffset:28;\tsize:4;\tsigned:0;
\tfield:__rel_loc char[] tail;\toffset:32;\tsize:4;\tsigned:0;
\tfield:u64 beyond;\toffset:400;\tsize:8;\tsigned:0;

print fmt: \"level=%d\", REC->level
";

#[test]
fn a_payload_is_read_by_its_format() {
    let tracepoint = Some(Tracepoint { system: "test".into(), format: FORMAT.into() });
    let event = Event { tracepoint, ..event("", 1, &[(attr::SAMPLE_TYPE, sample::RAW)]) };
    let catalog = Catalog::new(&[event], &Default::default(), Endian::Little);
    let (size_level_and_mac, locations) = (pair(44, 0x0201_fffe), pair(5 << 16 | 36, 2 << 16 | 3));
    let words = [size_level_and_mac, name("cat"), 0x7f00, pair(1, u32::MAX), locations, name("/tmp")];
    let bytes = record(record_type::SAMPLE, 0, &words);

    let (fields, unread) = catalog.record(0, &bytes, Source::Kernel).fields().unwrap();
    let wanted = [
        ("level", Value::Signed(-2)),
        ("mac", Value::Bytes(vec![1, 2])),
        ("comm", Value::text("cat")),
        ("buf", Value::Hex(0x7f00)),
        ("args", Value::List(vec![Value::Signed(1), Value::Signed(-1)])),
        ("path", Value::text("/tmp")),
        ("tail", Value::text("p")),
    ];
    assert_eq!((field(&fields, "trace"), unread), (Some(&Value::Map(wanted.map(|(k, v)| (k.into(), v)).into())), 0));
    assert_eq!(tracepoint::field_names(FORMAT).join(" "), "level mac comm buf args path tail beyond");
}
