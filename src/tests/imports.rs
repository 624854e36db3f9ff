//! Each WGSL file names the files that it uses, and each module has those and no others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::shaders::every_module;
use crate::shaders::written_for;

/// These are in every compute module, and go unnamed.
const BASICS: [&str; 4] = ["shared/maths", "shared/fish", "shared/school", "shared/tuning"];
/// Declared by each kernel beside its bindings, as those are, for the files that it uses.
const FROM_THE_KERNEL: &str = "owner_at";

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn declared_in(text: &str) -> impl Iterator<Item = &str> {
    let rests =
        text.lines().filter_map(|line| ["fn ", "struct ", "const "].iter().find_map(|word| line.strip_prefix(word)));
    rests.filter_map(|rest| rest.split(|letter| !is_letter(letter)).next()).filter(|name| *name != FROM_THE_KERNEL)
}

/// Calls, types and constants. No local name looks like one of those.
fn mentioned_in(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().filter_map(|line| line.split("//").next());
    let words = code.flat_map(|line| line.split_inclusive(|letter| !is_letter(letter)));
    let names = words.filter(|word| word.ends_with('(') || word.starts_with(char::is_uppercase));
    names.map(|word| word.trim_end_matches(|letter| !is_letter(letter)))
}

fn named_by(text: &str) -> BTreeSet<&str> {
    let list = text.split_once("// Uses ").and_then(|(_, rest)| rest.split('.').next()).unwrap_or_default();
    list.split([',', ' ', '\n']).filter(|word| !["", "//"].contains(word)).collect()
}

#[test]
fn each_file_names_what_it_uses_and_no_module_has_more() {
    let mut files = BTreeSet::from(["force/input"]);
    for module in every_module() {
        let texts =
            Vec::from_iter(module.files.iter().map(|(path, text)| (*path, text.to_string() + &written_for(path))));
        let others = || texts.iter().filter(|(path, _)| !BASICS.contains(path));
        let declaring =
            BTreeMap::from_iter(others().flat_map(|(path, text)| declared_in(text).map(move |name| (name, *path))));
        let mut needed = BTreeSet::from_iter(others().filter(|(_, text)| text.contains("\n@")).map(|(path, _)| *path));
        for (path, text) in others() {
            let used = mentioned_in(text).filter_map(|name| declaring.get(name).copied()).filter(|used| used != path);
            assert_eq!(named_by(text), BTreeSet::from_iter(used), "what {path} names, and what it uses");
            needed.extend(named_by(text));
        }
        assert_eq!(BTreeSet::from_iter(others().map(|(path, _)| *path)), needed, "the files of {}", module.name);
        files.extend(module.files.iter().map(|(path, _)| *path));
    }
    assert_eq!(files.len(), super::files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("wgsl")).len());
}
