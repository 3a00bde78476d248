//! A project file: a zip archive of a scenario, the files that it names, its model and its layout.

use super::{ReadError, bounded, check_version};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub const VERSION: u32 = 1;
/// The first member, so that the top of a file shows it to be a project.
const MANIFEST: &str = "kindling-project.json";
/// Where a zip archive has its first member's name.
const FIRST_NAME_AT: usize = 30;

#[derive(Serialize, Deserialize)]
struct Manifest {
    kindling_project: u32,
    /// From what each part is for to its name in the archive.
    #[serde(default)]
    parts: BTreeMap<String, String>,
}

pub struct Part {
    pub purpose: String,
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn is_project(top: &[u8]) -> bool {
    let name = top.get(FIRST_NAME_AT..).unwrap_or_default();
    top.starts_with(b"PK\x03\x04") && name.starts_with(MANIFEST.as_bytes())
}

/// A workbook that serves several purposes is stored once.
pub fn write(parts: &[Part]) -> Vec<u8> {
    let first_alike = |part: &Part| parts.iter().position(|other| other.bytes == part.bytes);
    let path = |index: usize| {
        let Part { purpose, name, .. } = &parts[index];
        format!("{purpose}/{}", name.rsplit(['/', '\\']).next().unwrap_or(name))
    };
    let listed =
        parts.iter().filter_map(|part| Some((part.purpose.clone(), path(first_alike(part)?))));
    let manifest = Manifest { kindling_project: VERSION, parts: listed.collect() };
    let pack = || -> zip::result::ZipResult<_> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        // The fastest level: networks are large, and the user is waiting.
        let options = SimpleFileOptions::default().compression_level(Some(1));
        archive.start_file(MANIFEST, options)?;
        archive.write_all(&serde_json::to_vec_pretty(&manifest).expect("it is plain data"))?;
        for (index, part) in parts.iter().enumerate() {
            if first_alike(part) == Some(index) {
                archive.start_file(path(index), options.large_file(part.bytes.len() >> 31 > 0))?;
                archive.write_all(&part.bytes)?;
            }
        }
        archive.finish()
    };
    pack().expect("packing in memory cannot fail").into_inner()
}

pub struct Project<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    packed: usize,
    parts: BTreeMap<String, String>,
}

pub fn damaged(cause: impl std::fmt::Display) -> ReadError {
    ReadError::new(format!("this is not a whole project file ({cause})"), "Copy or save it again.")
}

impl<'a> Project<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut project = Self { archive, packed: bytes.len(), parts: BTreeMap::new() };
        // A newer version may list its parts in another way.
        #[derive(Deserialize)]
        struct Versioned {
            kindling_project: u32,
        }
        let manifest = project.member(MANIFEST)?;
        let Versioned { kindling_project: version } =
            serde_json::from_slice(&manifest).map_err(damaged)?;
        check_version(version, VERSION)?;
        let Manifest { parts, .. } = serde_json::from_slice(&manifest).map_err(damaged)?;
        Ok(Self { parts, ..project })
    }

    pub fn has(&self, purpose: &str) -> bool {
        self.parts.contains_key(purpose)
    }

    pub fn part(&mut self, purpose: &str) -> Result<Vec<u8>, ReadError> {
        let name = self.parts.get(purpose).cloned();
        self.member(&name.ok_or_else(|| damaged(format!("it has no {purpose}")))?)
    }

    fn member(&mut self, name: &str) -> Result<Vec<u8>, ReadError> {
        let (member, mut bytes) = (self.archive.by_name(name).map_err(damaged)?, Vec::new());
        let size = member.size();
        bounded::check_unpacked(size, self.packed, "Unzip it, and open the files that it holds.")?;
        // One byte more reaches the end, where the checksum is tested.
        member.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 == size {
            Ok(bytes)
        } else {
            Err(damaged("a part has the wrong size"))
        }
    }
}
