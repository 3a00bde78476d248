use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn imports_run_one_way_and_the_inner_layers_touch_nothing_outside() {
    let outside = [
        "crate::web",
        "crate::cli",
        "std::fs",
        "std::thread",
        "std::time",
        "std::env",
        "web_sys",
        "getrandom",
    ];
    for (layer, forbidden) in [
        ("engine", [&outside[..], &["crate::formats", "crate::study"]].concat()),
        ("formats", [&outside[..], &["crate::study"]].concat()),
        ("study", outside.to_vec()),
        ("web", vec!["crate::cli"]),
        ("cli", vec!["crate::web"]),
    ] {
        for path in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
            let text = std::fs::read_to_string(&path).unwrap();
            for name in forbidden.iter().chain(&["crate::{", "super::super"]) {
                assert!(!text.contains(name), "{} uses {name}", path.display());
            }
        }
    }
}
