//! The one module that knows which YAML library is in use.

pub mod tree;

use serde_yaml as engine;

pub fn from_str<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    engine::from_str(text).map_err(|error| error.to_string())
}
