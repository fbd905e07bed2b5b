//! A declarative test harness and regression checker for Linux `perf_event`.

mod abi;

mod capture;

mod case;

mod machine;

mod outcome;

mod value;
