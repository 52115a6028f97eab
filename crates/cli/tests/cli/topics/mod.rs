//! `parsimon topics`.

#[cfg(unix)]
mod faults;
mod files;
mod groups;
mod jobs;
mod peers_faults;
mod report;

use numerics::random::Stream;
use serde_json::Value;

use crate::desk::Desk;

const THEMES: [(&str, &str); 4] = [
    (
        "space",
        "rocket orbit launch moon planet comet telescope satellite astronaut galaxy lunar booster",
    ),
    ("food", "bread butter onion garlic oven flour pepper recipe sauce cheese noodle vinegar"),
    ("sport", "goal striker referee league stadium coach penalty keeper match trophy winger derby"),
    ("music", "violin chord melody piano tempo choir sonata drum guitar octave rhythm cello"),
];

fn story(theme: usize, draws: &mut Stream) -> String {
    let words: Vec<_> = THEMES[theme].1.split(' ').collect();
    (0..20)
        .map(|_| format!("the {}", words[draws.below(words.len())]))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A table of `count` stories, each on one of the first `themes` in turn.
pub fn news(count: usize, themes: usize, seed: u64) -> String {
    let mut draws = Stream::new(seed);
    let rows = (0..count).map(|at| {
        let (month, theme) = (1 + at * 12 / count, at % themes);
        format!("n{at},2024-{month:02}-15,{},{}\n", THEMES[theme].0, story(theme, &mut draws))
    });
    "id,date,desk,text\n".to_owned() + &rows.collect::<String>()
}

/// A folder with `news.csv`, and `model` of its three themes.
fn trained() -> Desk {
    let desk = Desk::new();
    desk.write("news.csv", news(150, 3, 0)).run("topics train news.csv -k 3 -o model").ok();
    desk
}

/// Each topic's top words, in the order of the topics' numbers.
fn top_words(desk: &Desk, model: &str) -> Vec<Vec<String>> {
    let summary = desk.run(&format!("topics show {model} --json")).json();
    let words = |topic: &Value| serde_json::from_value(topic["words"].clone()).unwrap();
    summary["topics"].as_array().unwrap().iter().map(words).collect()
}

/// The number of the topic whose top words are all of `theme`.
#[track_caller]
fn topic_of(theme: usize, topics: &[Vec<String>]) -> usize {
    let found =
        topics.iter().position(|words| words.iter().all(|word| THEMES[theme].1.contains(&**word)));
    found.unwrap_or_else(|| panic!("no topic is {}: {topics:?}", THEMES[theme].0))
}

/// The cells of CSV that has no quotes.
fn cells(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().map(|line| line.split(',').collect()).collect()
}

fn numbers(cells: &[&str]) -> Vec<f64> {
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}
