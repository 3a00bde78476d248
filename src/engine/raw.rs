//! Serialises an array of plain numbers as one block of bytes: `#[serde(with = "raw")]`.
//!
//! Element by element, a message between workers takes some fifty times as long.

use bytemuck::Pod;
use serde::{Deserializer, Serializer};
use std::borrow::Cow;

pub fn serialize<T: Pod, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(values))
}

pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let bytes: Cow<[u8]> = serde_bytes::deserialize(deserializer)?;
    Ok(bytemuck::pod_collect_to_vec(&bytes))
}
