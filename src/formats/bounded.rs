//! Holds files to the [`limits`], before a small one can cost much memory.

use super::ReadError;
use super::ids::whole_number;
use super::text::{counted, grouped, quoted};
use crate::limits;
use flate2::bufread::MultiGzDecoder;
use std::io::Read;

/// How much is unpacked between two looks at the limit.
const GZIP_STEP: u64 = 1 << 20;
/// Few tables pack this well.
const DOUBTFUL_RATIO: u64 = 100;
const UNPACK_FIRST: &str = "If you trust it, unpack it first.";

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

/// What packs suspiciously well is first unpacked into nothing, so that a bomb takes no memory.
pub(super) fn gunzip(packed: &[u8]) -> Result<Vec<u8>, ReadError> {
    let (mut decoder, mut bytes, mut is_cleared) = (MultiGzDecoder::new(packed), Vec::new(), false);
    while let Some(read) = unpack_step(&mut decoder, packed, &mut bytes)? {
        if !is_cleared && bytes.len() as u64 > DOUBTFUL_RATIO * read as u64 {
            check_gzip(packed)?;
            is_cleared = true;
        }
        check_unpacked(bytes.len() as u64, read, UNPACK_FIRST)?;
    }
    Ok(bytes)
}

/// The limit follows the bytes read so far, so padding a file does not raise it.
fn check_gzip(packed: &[u8]) -> Result<(), ReadError> {
    let (mut decoder, mut step, mut total) = (MultiGzDecoder::new(packed), Vec::new(), 0);
    while let Some(read) = unpack_step(&mut decoder, packed, &mut step)? {
        total += step.drain(..).len() as u64;
        check_unpacked(total, read, UNPACK_FIRST)?;
    }
    Ok(())
}

/// Returns how much of `packed` is read, or nothing at its end.
fn unpack_step(
    decoder: &mut MultiGzDecoder<&[u8]>,
    packed: &[u8],
    into: &mut Vec<u8>,
) -> Result<Option<usize>, ReadError> {
    let more = decoder.take(GZIP_STEP).read_to_end(into).map_err(|error| {
        let what = format!("the gzip file is incomplete or damaged ({error})");
        ReadError::new(what, "Download or pack it again.")
    })?;
    Ok((more > 0).then(|| packed.len() - decoder.get_ref().len()))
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

/// The count in a document's header.
pub(super) fn document_nodes(field: &str, file_bytes: usize) -> Result<usize, ReadError> {
    let refuse = || {
        ReadError::new(
            format!("{} is not a number of nodes", quoted(field)),
            "Use up to ten million, or an edge list.",
        )
    };
    let count =
        whole_number(field).filter(|&count| count <= limits::DOCUMENT_NODES).ok_or_else(refuse)?;
    check_declared(count, file_bytes).map(|()| count as usize)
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
