use std::process::Command;

/// Each package, without its prefix, and those of ours that it may use besides `numerics`.
const LAYERS: &[(&str, &[&str])] = &[
    ("numerics", &[]),
    ("opt-core", &[]),
    ("prox", &[]),
    ("eval", &[]),
    ("formats", &[]),
    ("text", &[]),
    ("plot", &[]),
    ("lda", &["opt-core", "eval"]),
    ("adaptive-filters", &["prox", "eval"]),
    (
        "parsimon",
        &["opt-core", "prox", "eval", "formats", "text", "plot", "lda", "adaptive-filters"],
    ),
    ("cli", &["parsimon", "formats"]),
    ("python", &["parsimon", "cli", "formats", "features"]),
];

#[test]
fn dependencies_point_down_only() {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--format-version=1"])
        .output()
        .unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let short =
        |entry: &serde_json::Value| entry["name"].as_str().unwrap().replace("parsimon-", "");
    for package in metadata["packages"].as_array().unwrap() {
        let name = short(package);
        if ["xtask", "benches", "features"].contains(&name.as_str()) {
            continue;
        }
        let (_, allowed) =
            LAYERS.iter().find(|(layer, _)| *layer == name).expect("a layer for each crate");
        let ours = package["dependencies"].as_array().unwrap().iter();
        for used in
            ours.filter(|used| used["path"].is_string() && used["kind"].is_null()).map(short)
        {
            assert!(used == "numerics" || allowed.contains(&used.as_str()), "{name} uses {used}");
        }
    }
}
