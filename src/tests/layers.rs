//! Each layer of the source uses only those above it.

use std::collections::HashMap;
use std::path::Path;

const LAYERS: &[&[&str]] = &[
    &["id", "random"],
    &["error"],
    &["compat"],
    &["limits"],
    &["world"],
    &["gpu"],
    &["roster"],
    &["step"],
    &["questions"],
    &["simulation"],
    &["headless", "instances"],
    &["render"],
    &["formats"],
    &["bench"],
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// What follows each `crate::` outside comments: one name, or all those in its braces.
fn names_used(source: &str) -> Vec<String> {
    let code = String::from_iter(source.lines().map(|line| line.split("//").next().unwrap_or_default()));
    let names = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => Vec::from_iter(words(list.split('}').next().unwrap_or_default())),
        None => Vec::from_iter(words(rest).next()),
    });
    names.map(String::from).collect()
}

#[test]
fn each_layer_uses_only_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut homes = HashMap::new();
    for line in include_str!("../lib.rs").lines().filter_map(|line| line.strip_prefix("pub use ")) {
        let exported = words(line).filter(|word| word.starts_with(char::is_uppercase));
        homes.extend(exported.map(|name| (name, words(line).next().unwrap())));
    }
    let depth = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));

    let mut checked = 0;
    for path in super::files_under(&root).iter().filter(|path| !path.ends_with("tests.rs")) {
        let module = path.strip_prefix(&root).unwrap().with_extension("");
        let module = module.iter().next().unwrap().to_str().unwrap();
        if ["lib", "bin", "tests"].contains(&module) {
            continue;
        }
        let own = depth(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        for name in names_used(&std::fs::read_to_string(path).unwrap()) {
            let used = homes.get(name.as_str()).copied().unwrap_or(&name);
            assert!(used == module || depth(used).is_none_or(|depth| depth < own), "{} uses {name}", path.display());
            assert!(module != "world" || name != "wgpu", "{} uses wgpu", path.display());
            checked += 1;
        }
    }
    assert!(checked > 300);
}
