//! Each layer of the source uses only those above it, and no files use each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;

const LAYERS: &[&[&str]] = &[
    &["id", "random"],
    &["error"],
    &["compat"],
    &["limits"],
    &["world"],
    &["collision", "shaders"],
    &["gpu", "route", "spawn"],
    &["roster"],
    &["step"],
    &["questions"],
    &["simulation"],
    &["headless", "instances"],
    &["render"],
    &["formats"],
];

type Names = Vec<String>;

/// The paths that a file mentions, and what each name that it imports stands for.
#[derive(Default)]
struct Mentions {
    paths: Vec<Names>,
    imports: BTreeMap<String, Names>,
}

impl Mentions {
    fn import(&mut self, before: &[String], tree: &syn::UseTree) {
        let then = |name: &syn::Ident| {
            [before, &[name.to_string()][..usize::from(name != "self" || before.is_empty())]].concat()
        };
        match tree {
            syn::UseTree::Path(path) => self.import(&then(&path.ident), &path.tree),
            syn::UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(before, tree)),
            syn::UseTree::Name(syn::UseName { ident }) => {
                self.imports.extend(then(ident).last().map(|name| (name.clone(), then(ident))));
            }
            _ => {}
        }
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        // What is imported only for a doc's links is not used.
        let is_for_docs = |meta: &syn::Meta| meta.require_list().is_ok_and(|list| list.tokens.to_string() == "doc");
        if !item.attrs.iter().any(|attribute| is_for_docs(&attribute.meta)) {
            self.import(&[], &item.tree);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// Each file of a crate, by the path of its module.
struct Crate(BTreeMap<Names, Mentions>);

impl Crate {
    fn read(folder: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        let files = super::files_under(&root).into_iter().filter_map(|path| {
            let module = path.strip_prefix(&root).unwrap().with_extension("");
            let mut module = Names::from_iter(module.iter().map(|name| name.to_str().unwrap().into()));
            module.retain(|name| !["mod", "lib", "main"].contains(&name.as_str()));
            let mut mentions = Mentions::default();
            mentions.visit_file(&syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap());
            (!module.iter().any(|name| name == "tests" || name == "bin")).then_some((module, mentions))
        });
        Self(files.collect())
    }

    /// The file that declares what a path names, through any re-exports. It is `from` itself for other crates' things.
    fn declaring(&self, from: &Names, path: &[String]) -> Names {
        let Some((name, rest)) = path.split_first() else { return from.clone() };
        let child = [from, &path[..1]].concat();
        match (name.as_str(), self.0[from].imports.get(name)) {
            ("crate", _) => self.declaring(&Names::new(), rest),
            ("self", _) => self.declaring(from, rest),
            ("super", _) => self.declaring(&from[..from.len() - 1].to_vec(), rest),
            _ if self.0.contains_key(&child) => self.declaring(&child, rest),
            (_, Some(import)) if import[0] != *name => self.declaring(from, &[import, rest].concat()),
            _ => from.clone(),
        }
    }

    fn used_by(&self, module: &Names) -> BTreeSet<Names> {
        let paths = self.0[module].paths.iter().chain(self.0[module].imports.values());
        let used = paths.filter(|path| path.len() > 1).map(|path| self.declaring(module, path));
        used.filter(|used| used != module && !used.is_empty()).collect()
    }
}

#[test]
fn each_layer_uses_only_those_above_it() {
    let library = Crate::read("src");
    let depth = |module: &Names| LAYERS.iter().position(|layer| layer.contains(&module[0].as_str())).unwrap();
    let mut checked = 0;
    for module in library.0.keys().filter(|module| !module.is_empty()) {
        for used in library.used_by(module) {
            assert!(used[0] == module[0] || depth(&used) < depth(module), "{module:?} uses {used:?}");
            let is_on_the_host = ["world", "collision", "route", "spawn"].contains(&module[0].as_str());
            assert!(!is_on_the_host || used[0] != "compat", "{module:?} uses wgpu");
            assert!(module[0] != "roster" || used[0] != "collision", "{module:?} knows of walls");
            checked += 1;
        }
    }
    assert!(checked > 400, "{checked}");
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    for source in ["src", "src/bin/shoaling"].map(Crate::read) {
        let mut left = BTreeMap::from_iter(source.0.keys().map(|module| (module, source.used_by(module))));
        // What uses nothing that is left, or is used by nothing, is in no circle.
        let is_loose = |left: &BTreeMap<&Names, BTreeSet<Names>>, module: &Names| {
            left[module].iter().all(|used| !left.contains_key(used)) || left.values().all(|used| !used.contains(module))
        };
        while let Some(module) = left.keys().copied().find(|module| is_loose(&left, module)) {
            left.remove(module);
        }
        assert!(left.is_empty(), "{:?}", left.keys());
    }
}
