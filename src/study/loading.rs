//! From a locator to a file's text, and from that to a network, a slice at a time.

use super::jobs::intake::Peeked;
use super::problem::{Outcome, Problem};
use super::scenario::{FileSource, Role, Source};
use super::setup::{FileKey, NetworkKey};
use super::wording::source_name;
use super::worker::{Fetch, Loaded, Loading};
use crate::formats::network::Network;
use crate::formats::project::{self, Project};
use crate::formats::{decoding, documents, edge_list, lookalikes, workbook};

const BYTES_PER_SLICE: usize = 3 << 20;

/// A file as text, or one sheet of it.
#[derive(Default)]
pub struct Text {
    pub text: String,
    pub fingerprint: String,
    /// The sheet's name, and those of all the sheets of its workbook.
    pub sheets: Option<(String, Vec<String>)>,
    other_sheets: Vec<Role>,
}

pub struct Unfinished(NetworkKey, edge_list::Reader, Text);

pub fn read_bytes(fetch: &Fetch, role: Role, file: &FileSource, locator: &str) -> Outcome<Vec<u8>> {
    let bytes = fetch(locator).map_err(Problem::new)?;
    if !project::is_project(&bytes) {
        return Ok(bytes);
    }
    let part = Project::open(&bytes).and_then(|mut project| project.part(role.name()));
    part.map_err(|error| Problem::reading(&file.name, &error))
}

pub fn read_text(fetch: &Fetch, role: Role, file: &FileSource, locator: &str) -> Outcome<Text> {
    let (bytes, reading) = (read_bytes(fetch, role, file, locator)?, &file.reading);
    let read = match workbook::is_workbook(&bytes) {
        true => {
            workbook::read(&bytes, role.holding(), reading.sheet.as_deref()).map(|sheet| Text {
                text: sheet.text,
                sheets: Some((sheet.name, sheet.names)),
                other_sheets: sheet.others.into_iter().map(Role::from).collect(),
                ..Text::default()
            })
        }
        false => decoding::decode(bytes, reading.encoding.as_deref())
            .map(|text| Text { text, ..Text::default() }),
    };
    let read = read.map_err(|error| Problem::in_file(role, &file.name, &error))?;
    Ok(Text {
        fingerprint: format!("{:016x}", xxhash_rust::xxh3::xxh3_64(read.text.as_bytes())),
        ..read
    })
}

pub fn read_slice(
    fetch: &Fetch,
    key: &NetworkKey,
    unfinished: &mut Option<Unfinished>,
) -> Outcome<Loading> {
    let unreadable = |error| Problem::in_file(Role::Network, &source_name(&key.source), &error);
    let (preview, mut network, source) =
        match (&key.source, unfinished.take().filter(|begun| begun.0 == *key)) {
            (Source::File(_), Some(Unfinished(key, mut reader, source))) => {
                let share = reader.advance(BYTES_PER_SLICE).map_err(unreadable)?;
                if share < 1.0 {
                    *unfinished = Some(Unfinished(key, reader, source));
                    return Ok(Loading::Partly(share));
                }
                (reader.preview(), reader.finish().map_err(unreadable)?, source)
            }
            (Source::File(file), None) => {
                let mut source = read_text(fetch, Role::Network, file, &key.locator)?;
                let Some(network) =
                    documents::read(&source.text, &file.reading).map_err(unreadable)?
                else {
                    let reader =
                        edge_list::Reader::new(std::mem::take(&mut source.text), &file.reading);
                    *unfinished =
                        Some(Unfinished(key.clone(), reader.map_err(unreadable)?, source));
                    return Ok(Loading::Partly(0.0));
                };
                (None, network, source)
            }
            (Source::BuiltIn(built_in), _) => {
                let network = edge_list::read(built_in.edge_list(), &Default::default())
                    .map_err(unreadable)?;
                return Ok(Loading::Done(
                    Loaded::new(Network { notes: Vec::new(), ..network }).into(),
                ));
            }
            _ => unreachable!("other networks are made, not read"),
        };
    let mut peeks = vec![(Role::Network, Peeked::new(Role::Network, preview, &source))];
    let mut fingerprints = vec![(Role::Network, source.fingerprint)];
    if let Some(key @ FileKey { file, locator }) = &key.nodes {
        let nodes = read_text(fetch, Role::Nodes, file, locator)?;
        peeks.push((Role::Nodes, Peeked::of(Role::Nodes, key, &nodes, Some(&network))));
        network = documents::describe_nodes(&nodes.text, network, &file.reading)
            .map_err(|error| Problem::in_file(Role::Nodes, &file.name, &error))?;
        fingerprints.push((Role::Nodes, nodes.fingerprint));
    }
    let (notice, other_sheets) = (lookalikes::notice(&network.labels), source.other_sheets);
    Ok(Loading::Done(
        Loaded { fingerprints, other_sheets, notice, peeks, ..Loaded::new(network) }.into(),
    ))
}
