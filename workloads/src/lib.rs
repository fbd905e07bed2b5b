//! The measured side of perfspec.
