//! Stores a number that may not fit 64 bits, such as a sum, in JSON.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A number is stored as a string only if it does not fit 64 bits.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Wide {
    Unsigned(u64),
    Signed(i64),
    Digits(String),
}

impl Wide {
    pub fn new(number: i128) -> Wide {
        let fitting = number.try_into().map(Wide::Unsigned).or_else(|_| number.try_into().map(Wide::Signed));
        fitting.unwrap_or_else(|_| Wide::Digits(number.to_string()))
    }

    pub fn get(self) -> Option<i128> {
        match self {
            Wide::Unsigned(number) => Some(number.into()),
            Wide::Signed(number) => Some(number.into()),
            Wide::Digits(digits) => digits.parse().ok(),
        }
    }
}

pub fn serialize<S: Serializer>(number: &i128, out: S) -> Result<S::Ok, S::Error> {
    Wide::new(*number).serialize(out)
}

pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<i128, D::Error> {
    Wide::deserialize(input)?.get().ok_or_else(|| serde::de::Error::custom("expected a number"))
}
