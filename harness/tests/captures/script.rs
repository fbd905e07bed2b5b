//! These helpers format perfspec's samples as `perf script -F` does, and compare them with its output.

use super::*;

/// The fields, in the order in which `perf script` prints them whatever the order of `-F`.
const FIELDS: &str = "comm pid tid cpu time period event addr data_src weight ins_lat retire_lat ip dso iregs uregs \
    brstack phys_addr data_page_size code_page_size";

/// The registers, by their bit in the mask.
const REGISTERS: &str = "ax bx cx dx si di bp sp ip flags cs ss ds es fs gs r8 r9 r10 r11 r12 r13 r14 r15";

/// The names of the branch types, by their `PERF_BR_*` number.
const BRANCH_TYPES: [&str; 13] = [
    "",
    "COND",
    "UNCOND",
    "IND",
    "CALL",
    "IND_CALL",
    "RET",
    "SYSCALL",
    "SYSRET",
    "COND_CALL",
    "COND_RET",
    "ERET",
    "IRQ",
];

/// perf has one name for both halves of an XMM register.
pub fn register_name(name: &str) -> String {
    name.trim_end_matches("_lo").trim_end_matches("_hi").to_uppercase()
}

fn registers(set: &Value) -> String {
    let vectors = (0..16).flat_map(|index| ["lo", "hi"].map(|half| format!("xmm{index}_{half}")));
    let names = REGISTERS.split(' ').map(str::to_owned).chain(vectors);
    let values = names.filter_map(|name| Some(format!(" {}:{:#x}", register_name(&name), number(set.get(&name)?))));
    format!("ABI:{}{}", set["abi"], values.collect::<String>())
}

fn branch(entry: &Value) -> String {
    let flag = |name: &str, letter, otherwise| if entry[name] == true { letter } else { otherwise };
    let [from, to, cycles, kind] = ["from", "to", "cycles", "type"].map(|name| number(&entry[name]));
    let prediction = flag("predicted", 'P', flag("mispred", 'M', '-'));
    let (in_transaction, abort) = (flag("in_tx", 'X', '-'), flag("abort", 'A', '-'));
    assert_eq!(entry["spec"], 0, "only AMD reports speculation");
    format!("{from:#x}/{to:#x}/{prediction}/{in_transaction}/{abort}/{cycles}/{}", BRANCH_TYPES[kind as usize])
}

fn page_size(bytes: u64) -> String {
    match bytes {
        0 => "N/A".into(),
        1..0x10_0000 => format!("{}K", bytes >> 10),
        _ => format!("{}M", bytes >> 20),
    }
}

fn field(sample: &Value, name: &str) -> String {
    let value = |name: &str| sample.get(name).unwrap_or_else(|| panic!("no {name} in {sample}"));
    match name {
        "comm" => text(value(name)).into(),
        "pid" => format!("{}/", value(name)),
        "tid" | "period" | "weight" => value(name).to_string(),
        "cpu" => format!("[{:03}]", number(value(name))),
        "time" => seconds(sample),
        "event" => format!("{}:", text(value(name))),
        "addr" | "data_src" | "ip" | "phys_addr" => format!("{:x}", number(value(name))),
        "ins_lat" => value("var2_w").to_string(),
        "retire_lat" => value("var3_w").to_string(),
        "dso" => format!("({})", text(value(name))),
        "iregs" => registers(value("regs_intr")),
        "uregs" => registers(value("regs_user")),
        "brstack" => list(value("branches")).iter().map(branch).collect::<Vec<_>>().join(" "),
        "data_page_size" | "code_page_size" => page_size(number(value(name))),
        _ => panic!("{name} is not compared"),
    }
}

fn our_line(sample: &Value, fields: &str) -> String {
    let asked = FIELDS.split_whitespace().filter(|name| fields.split(',').any(|field| field == *name));
    let words: Vec<String> = asked.map(|name| field(sample, name)).filter(|word| !word.is_empty()).collect();
    words.join(" ").replace("/ ", "/")
}

/// Removes what differs between versions of perf: the data source in words, and a branch's empty speculation field.
fn their_line(line: &str) -> String {
    let line = match line.split_once(" |OP ") {
        Some((front, rest)) => {
            let after_words = rest.rsplit('|').next().unwrap().split(' ');
            let numbers = after_words.skip_while(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
            [front].into_iter().chain(numbers).collect::<Vec<_>>().join(" ")
        }
        None => line.to_owned(),
    };
    let words = line.split(' ').map(|word| match word.strip_suffix("/-") {
        Some(front) if word.matches('/').count() == 7 => front,
        _ => word,
    });
    words.collect::<Vec<_>>().join(" ")
}

/// `--itrace=o` makes samples of the PEBS records in a trace, and of nothing else in it.
fn script(perf: &Path, file: &Path, fields: &str) -> Vec<String> {
    perf_lines(perf, &format!("script --ns --itrace=o -F {fields}"), file)
}

/// Returns perfspec's line and perf's line for each sample of the file.
pub fn both_readings(perf: &Path, file: &Path, fields: &str) -> [Vec<String>; 2] {
    let ours = samples(file).iter().map(|sample| our_line(sample, fields)).collect();
    [ours, script(perf, file, fields).iter().map(|line| their_line(line)).collect()]
}

/// Checks that both tools find the same samples with the same `fields`, and returns the number of samples.
pub fn compare(perf: &Path, file: &Path, fields: &str) -> usize {
    let [ours, theirs] = both_readings(perf, file, fields);
    let count = ours.len();
    assert_same(ours, theirs, file);
    count
}

/// Compares the `mem` field with the newest perf's words, such as `|OP LOAD|LVL L1 hit|SNP None|TLB L1 or L2 hit|LCK
/// No|BLK N/A`.
pub fn compare_memory_words(perf: &Path, file: &Path) {
    let ours = |sample: &Value| {
        let aspects = ["op", "remote", "level", "result", "snoop", "tlb", "lock", "blocked"];
        let words = aspects.into_iter().filter_map(|aspect| sample["mem"][aspect].as_str());
        let line = [field(sample, "addr"), field(sample, "data_src")].into_iter().chain(words.map(str::to_owned));
        line.collect::<Vec<_>>().join(" ").replace('|', " ")
    };
    let theirs = |line: &String| {
        let line = line.to_lowercase().replace("lck yes", "locked").replace("lfb/mab", "lfb");
        let filler = ["", "op", "lvl", "snp", "tlb", "lck", "blk", "or", "no", "n/a", "local"];
        line.split([' ', '|']).filter(|word| !filler.contains(word)).collect::<Vec<_>>().join(" ")
    };
    let theirs = script(perf, file, "addr,data_src").iter().map(theirs).collect();
    assert_same(samples(file).iter().map(ours).collect(), theirs, file);
}
