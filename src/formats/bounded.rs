//! Holds files to the [`limits`], before a small one can cost much memory.

use super::ReadError;
use super::text::{counted, grouped};
use crate::limits;
use flate2::bufread::MultiGzDecoder;
use std::io::Read;

/// How much is unpacked between two looks at the limit.
const GZIP_STEP: u64 = 1 << 20;

fn megabytes(bytes: u64) -> String {
    format!("{} MB", grouped(bytes / 1_000_000))
}

pub fn check_file(bytes: u64) -> Result<(), ReadError> {
    if bytes <= limits::FILE_BYTES {
        return Ok(());
    }
    let what = format!("it is larger than {}, the most for a file", megabytes(limits::FILE_BYTES));
    Err(ReadError::new(what, "Leave out the rows and columns that you do not need."))
}

pub(super) fn check_unpacked(bytes: u64, packed: usize, remedy: &str) -> Result<(), ReadError> {
    let most = limits::unpacked_bytes(packed);
    if bytes <= most {
        return Ok(());
    }
    let what = format!("it unpacks to more than {}, the most for its size", megabytes(most));
    Err(ReadError::new(what, remedy))
}

/// The limit follows the bytes read so far, so padding a file does not raise it.
pub(super) fn gunzip(packed: &[u8]) -> Result<Vec<u8>, ReadError> {
    let damaged = |error| {
        let what = format!("the gzip file is incomplete or damaged ({error})");
        ReadError::new(what, "Download or pack it again.")
    };
    let (mut decoder, mut bytes) = (MultiGzDecoder::new(packed), Vec::new());
    while decoder.by_ref().take(GZIP_STEP).read_to_end(&mut bytes).map_err(damaged)? > 0 {
        let read = packed.len() - decoder.get_ref().len();
        check_unpacked(bytes.len() as u64, read, "If you trust it, unpack it first.")?;
    }
    Ok(bytes)
}

pub(super) fn check_declared(nodes: u64, file_bytes: usize) -> Result<(), ReadError> {
    let most = limits::declared_nodes(file_bytes);
    if nodes <= most as u64 {
        return Ok(());
    }
    Err(ReadError::new(
        format!("the header declares {} nodes", grouped(nodes)),
        format!(
            "Correct the count. The most for a file of this size is {}.",
            counted(most, "node")
        ),
    ))
}

pub(super) fn check_columns(columns: usize) -> Result<(), ReadError> {
    if columns <= limits::COLUMNS {
        return Ok(());
    }
    let most = grouped(limits::COLUMNS as u64);
    let what = format!("this row has {}, and the most is {most}", counted(columns, "field"));
    Err(ReadError::new(what, "Put each arc, node or action on a line of its own."))
}

pub(super) fn too_deep() -> ReadError {
    let what = format!("it is nested more than {} levels deep", limits::NESTING);
    ReadError::new(what, "Export one plain network.")
}
