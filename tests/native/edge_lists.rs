use crate::oracles::seeded;
use crate::rig::assert_mentions;
use kindling::engine::labels::Labels;
use kindling::formats::edge_list::{self, Reader};
use kindling::formats::network::{ArcValues, Direction, Network};
use kindling::formats::reading::Reading;
use kindling::formats::typed::Typed;
use kindling::formats::{decoding, lookalikes, node_list};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::collections::BTreeMap;
use std::io::Write;

#[track_caller]
fn read(text: &str) -> Network {
    edge_list::read(text, &Reading::default()).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

/// `a>b:0.5 b>c:0.25`
pub fn arcs(network: &Network) -> String {
    let arc = |(index, (source, target))| {
        let p = match &network.values {
            ArcValues::Probabilities { values, .. } => {
                format!(":{}", values.get::<usize>(index).unwrap())
            }
            _ => String::new(),
        };
        format!("{}>{}{p}", network.labels.get(source), network.labels.get(target))
    };
    network.graph.arcs().enumerate().map(arc).collect::<Vec<_>>().join(" ")
}

/// The reason for refusing the file, or its probabilities.
#[track_caller]
fn fault(text: &str) -> String {
    match edge_list::read(text, &Reading::default()) {
        Err(error) | Ok(Network { values: ArcValues::Unusable(error), .. }) => error.to_string(),
        Ok(network) => panic!("{text:?} was read as {}", arcs(&network)),
    }
}

#[test]
fn the_same_arcs_however_they_are_saved() {
    for text in [
        "a b 0.5\nb c 0.25",
        "b c .25\r\n\r\n  a \t b   5e-1  \r\n",
        "a b 0.5\rb c 0.25\r",
        "a b 0,5\nb c 0,25\n",
        "a\tb\t50%\nb\tc\t25 %\n",
        "# a comment, with a comma\n% another\na b 0.5 # and one here\n#a z 1\nb c 0.25",
        "a,b,0.5\nb,c,0.25",
        "source;target;p\na;b;0,5\n;;\nb;c;0,25\n",
        "sep=;\nSOURCE ; Target ; Probability\na ; b ; 0.5\nb ; c ; 0.25",
        "\"source\",\"target\",\"weight\"\n\"a\",\"b\",\"0,5\"\n\"b\", \"c\", 0.25,,\n",
        "Who tells whom\n\n,p,to,from,note\n0,0.5,b,a,x\n1,0.25,c,b,\"two\nlines\"",
        "u v p\na b 0.5\nb c 0.25",
        "from,to,p\na,b,0.5\nfrom,to,p\nb,c,0.25\nTotal,,0.75\n,,\n",
        "Report\t\t\nMarch\t\t\nDraft\t\t\na\tb\t0.5\nb\tc\t0.25",
        "a|b|0.5\nb|c|0.25",
        "3 2\na b 0.5\nb c 0.25",
        "a b {'weight': 0.5}\nb c {'colour': 'red', 'weight': np.float64(0.25)}",
        "follower,followed,p\nb,a,0.5\nc,b,0.25",
        "followee_id,follower_id,p\na,b,0.5\nb,c,0.25",
        "# follower followed p\nb a 0.5\nc b 0.25",
        "a b 0.5\na a 0.9\nb c 0.25\na b 0.5",
    ] {
        assert_eq!(arcs(&read(text)), "a>b:0.5 b>c:0.25", "{text:?}");
    }
}

#[test]
fn labels_stay_as_they_are_written() {
    for (text, expected) in [
        ("Total,BP\nBP,Shell\nTotal,Shell", "BP>Shell Total>BP Total>Shell"),
        ("Start Up Inc,Acme\nBP,Shell", "BP>Shell Start Up Inc>Acme"),
        ("007 7\n10 9", "10>9 007>7"),
        ("1.0 2.0\n2 3", "1>2 2>3"),
        ("Ann Lee,Bo Li\n\"Cy, Jr\",Ann Lee", "Ann Lee>Bo Li Cy, Jr>Ann Lee"),
        ("\"Ann Lee\" \"Bo, Li\"", "Ann Lee>Bo, Li"),
        ("source,target\n#rust,ann", "#rust>ann"),
        ("1 2\t0.5\n2 3\t1", "1>2:0.5 2>3:1"),
        ("user,friend\n1,2\n2,3", "1>2 2>3"),
        ("root hub\nhub 1", "hub>1 root>hub"),
    ] {
        assert_eq!(arcs(&read(text)), expected, "{text:?}");
    }
}

#[test]
fn faults_name_their_line() {
    for (text, parts) in [
        ("a b 0.5\nb c 30", &["line 2", "\"30\"", "0.3 for 30%"][..]),
        ("a b 30", &["line 1", "\"30\""]),
        ("a b NaN\nb c 0.1", &["line 1", "\"NaN\""]),
        ("source,target,weight\r\na,b,0.5\r\n\r\nb,c,-0.1", &["line 4", "\"-0.1\""]),
        ("# note\ra b 0.5\rb c\rc d 0.5", &["line 3", "no probability"]),
        ("a b\nc\nd e", &["line 2", "does not name two nodes"]),
        ("a,b\n,c\nd,e", &["line 2", "does not name two nodes"]),
        ("a b 0.5\nb 0.5\nc d 0.5", &["line 2", "looks like a probability"]),
        ("a b\nAnn Lee c\nd e", &["line 2", "3 fields", "quotes"]),
        ("source,target,p\na,b,0,5", &["line 2", "4 fields"]),
        ("a,b\nc,\"d\ne,f", &["line 2", "quotation mark"]),
        ("a b 0.5\nb c 0.1\na b 0.7", &["line 3", "0.7 here and 0.5 on line 1"]),
        ("source,target,p1,p2\na,b,0.5,0.1\nb,c,0.5,2", &["line 3", "\"p2\"", "from 0 to 1"]),
        (
            "source,target,lower,upper\na,b,0.1,0.2\nb,c,0.5,0.4",
            &["line 3", "0.5, is above the upper, 0.4"],
        ),
        ("source,target,successes,trials\na,b,4,3", &["line 2", "4 successes in only 3 trials"]),
        ("source,target,successes,trials\na,b,0.5,3", &["line 2", "not a count"]),
        ("a,b\nb,#N/A", &["line 2", "spreadsheet's error"]),
        ("from,to,p\na,b,0.5\nfrom,to,p\na,b,0.7", &["line 4", "0.5 on line 2"]),
        ("a,9.00719925474099E+15", &["line 1", "rounded"]),
        ("4 5\n0 1 0.5\n1 2 0.5", &["line 1", "promises 5 rows", "has 2"]),
        ("source,target\n", &["no arcs"]),
    ] {
        assert_mentions(&fault(text), parts);
    }
}

#[test]
fn counts_are_not_probabilities() {
    for text in [
        "Source,Target,Weight\na,b,1\nb,c,1",
        "% asym posweighted\n1 2 1\n2 3 2",
        "a b {'weight': 4}",
    ] {
        assert!(matches!(read(text).values, ArcValues::Counts { .. }), "{text:?}");
    }
    assert_eq!(read("a b {}\nb c {}").values, ArcValues::None);
}

#[test]
fn marks_between_thousands_are_told_from_decimal_marks_by_the_column() {
    for (separator, fields, weights, is_guess) in [
        (",", ["\"1,234\"", "12"], [1_234.0, 12.0], true),
        (";", ["1.234", "12"], [1_234.0, 12.0], true),
        (";", ["1,234", "12"], [1.234, 12.0], true),
        (";", ["1,234", "1,234,567"], [1_234.0, 1_234_567.0], false),
        (";", ["1.234", "2.5"], [1.234, 2.5], false),
        (";", ["1 234", "12'345,5"], [1_234.0, 12_345.5], false),
        ("\t", ["1,234", "0,250"], [1.234, 0.25], false),
        ("\t", ["1.234", "2.345,5"], [1_234.0, 2_345.5], false),
        (" ", ["1,234", "2,345.5"], [1_234.0, 2_345.5], false),
    ] {
        let rows = [["from", "to", "weight"], ["a", "b", fields[0]], ["b", "c", fields[1]]];
        let network = read(&rows.map(|row| row.join(separator)).join("\n"));
        let is_noted = network.notes.iter().any(|note| note.contains("are read as"));
        assert_eq!((network.weights.unwrap(), is_noted), (weights.into(), is_guess), "{fields:?}");
    }
    let counts = read("source;target;successes;trials\na;b;1,200;3,000").counts.unwrap();
    assert_eq!(counts.values(), [1_200.0, 3_000.0]);
}

#[test]
fn labels_that_cannot_be_told_apart_by_eye_are_one_node() {
    let saved = "from,to\u{200b}\nZoe\u{308},Ann\u{a0}Lee\n\u{feff}Ann Lee,\u{200e}Zoë\u{a0}\n👩\u{200d}🔬,Zo\u{ad}ë";
    let network = read(&decoding::decode(saved.into(), None).unwrap());
    assert_eq!(arcs(&network), "Ann Lee>Zoë Zoë>Ann Lee 👩\u{200d}🔬>Zoë");
    assert_eq!(lookalikes::notice(&network.labels), None);
    assert_mentions(
        &lookalikes::notice(&read("a,b\nb,NULL").labels).unwrap(),
        &["\"NULL\"", "missing"],
    );
}

#[test]
fn many_rows_read_as_a_plain_map_of_them_does() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut label = || match rng.random_range(0..900u64) {
        number @ 0..300 => (number, String::new()),
        number @ 300..600 => (number << 40, String::new()),
        number => (u64::MAX, format!("a label with a long start {number}")),
    };
    let (mut text, mut sums) = ("from,to,weight\n".to_owned(), BTreeMap::new());
    let name = |(number, name): &(u64, String)| {
        if name.is_empty() { number.to_string() } else { name.clone() }
    };
    for weight in 1..20_000 {
        let ends = [label(), label()];
        text += &format!("{},{},{weight}\n", name(&ends[0]), name(&ends[1]));
        if ends[0] != ends[1] {
            *sums.entry(ends).or_insert(0.0) += f64::from(weight);
        }
    }
    let network = read(&text);
    let expected: Vec<_> = sums.keys().map(|[a, b]| format!("{}>{}", name(a), name(b))).collect();
    assert_eq!(arcs(&network), expected.join(" "));
    assert_eq!(network.weights, Some(sums.into_values().collect()));
    assert_mentions(
        &fault(&(text + "0.5,b,1\nb,c,1")),
        &["line 20001", "looks like a probability"],
    );
}

#[test]
fn a_count_header_is_told_from_an_arc() {
    assert_eq!(arcs(&read("1 2\n2 3\n3 1")), "1>2 2>3 3>1");
    let declared = read("5 2\n1 2\n2 3");
    assert_eq!((arcs(&declared), declared.labels.len()), ("1>2 2>3".into(), 5));
    let told =
        edge_list::read("5 2\n1 2\n2 3", &Reading { header: Some(false), ..Reading::default() });
    assert_eq!(arcs(&told.unwrap()), "1>2 2>3 5>2");
}

#[test]
fn direction_follows_the_file_unless_the_user_says() {
    let as_told = |text, direction| {
        arcs(
            &edge_list::read(text, &Reading { direction: Some(direction), ..Reading::default() })
                .unwrap(),
        )
    };
    assert_eq!(arcs(&read("# Undirected graph\na b")), "a>b b>a");
    assert_eq!(arcs(&read("Source,Target,Type\na,b,Undirected\nb,c,Directed")), "a>b b>a b>c");
    assert_eq!(as_told("a b", Direction::Follows), "b>a");
    assert_eq!(as_told("follower,followed\na,b", Direction::Influences), "a>b");
    assert_eq!(
        as_told("a b 0.2\nb a 0.7\nb c 0.1", Direction::Both),
        "a>b:0.2 b>a:0.7 b>c:0.1 c>b:0.1"
    );
}

#[test]
fn bytes_become_text_or_a_clear_refusal() {
    let utf16: Vec<u8> = "\u{feff}é b".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all("\u{feff}é b".as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    for bytes in [utf16, packed.clone()] {
        assert_eq!(decoding::decode(bytes, None).unwrap(), "é b");
    }
    assert_mentions(
        &decoding::decode(packed[..packed.len() - 3].to_vec(), None).unwrap_err().to_string(),
        &["incomplete"],
    );
    assert_mentions(
        &decoding::decode(b"a b\n\xe9 b".to_vec(), None).unwrap_err().to_string(),
        &["line 2", "UTF-8"],
    );
}

#[test]
fn node_lists_as_people_type_them() {
    let labels: Labels = ["1", "2", "Ann Lee", "#tag", "x,y"].into_iter().collect();
    for (text, nodes) in [
        ("2,1", &[1, 0][..]),
        (" 2 1 2 ", &[1, 0]),
        ("[2, 1]", &[1, 0]),
        ("2; Ann Lee", &[1, 2]),
        ("Ann Lee", &[2]),
        ("x,y", &[4]),
        ("# best first\r\n2.0\r\n\r\n\"Ann Lee\",\r\n#tag", &[1, 2, 3]),
        ("", &[]),
    ] {
        assert_eq!(node_list::read(text, &labels).unwrap(), nodes, "{text:?}");
    }
    assert_mentions(
        &node_list::read("1,2\n2,1", &labels).unwrap_err().to_string(),
        &["line 1", "\"1,2\""],
    );
}

#[test]
fn typed_numbers() {
    assert_eq!([" 10000", "10,000", "10 000"].map(|typed| u32::read(typed).unwrap()), [10_000; 3]);
    assert_eq!(["0.25", "0,25", "25%"].map(|typed| f64::read(typed).unwrap()), [0.25; 3]);
    assert!(["1,5", "-1", "2.5", "", "99999999999"].iter().all(|typed| u32::read(typed).is_err()));
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn slices_read_like_the_whole_and_nothing_panics(text in "(source,target,p\n)?([ab0-2é#%\"{}.,;\t \r\n]|\n|, ){0,60}", slice in 1..9usize) {
        let in_slices = || {
            let mut reader = Reader::new(text.clone(), &Reading::default())?;
            while reader.advance(slice)? < 1.0 {}
            reader.finish()
        };
        prop_assert_eq!(in_slices(), edge_list::read(&text, &Reading::default()));
    }
}
