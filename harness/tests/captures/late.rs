//! A spec is judged on the true order, however late a record comes.

use crate::made_up::{MadeUp, TASK, USER, name, record, words};

const FINISHED_ROUND: u32 = 68;
const RAW: u64 = 1 << 10;

#[test]
fn a_record_that_comes_many_rounds_late_is_put_in_its_place() {
    let raw = [&60_004u32.to_le_bytes()[..], &[0; 60_004]].concat();
    let sample = |time: u64| record(9, USER, &[&words(&[time, TASK, time]), &raw]);
    let mut recording = MadeUp::sampling(RAW).comm(TASK, "old");
    for time in 10..210 {
        recording = recording.then(&sample(time)).then(&record(FINISHED_ROUND, 0, &[]));
    }
    let renamed = record(3, 0, &[&words(&[TASK]), &name("new"), &words(&[TASK, 6])]);
    let stored = recording.then(&sample(5)).then(&renamed).pipe();
    stored.decode("summary").says("came too late");
    stored.judge("samples: {}, increasing: [time], first: { ip: 5, comm: old }, last: { ip: 209 }").exits(0);
    stored.judge("samples: { comm: new }, count: 200").exits(0);
    stored.judge("samples: {}, none: { comm: new, ip: 10 }").exits(1);
}
