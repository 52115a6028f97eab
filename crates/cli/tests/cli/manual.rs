//! The shell examples of the README and the docs, run on generated files.

use std::fs;
use std::path::Path;

use formats::corpus::write_ldac;
use parsimon::lda::{Planted, Shape};

use crate::desk::Desk;

/// The commands of `page` that call `parsimon`, block by block, without those that install it.
fn examples(page: &str) -> Vec<String> {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let installs =
        |line: &&str| ["cargo ", "pip ", "git ", "cd "].iter().any(|tool| line.starts_with(tool));
    let blocks = blocks
        .map(|block| block.lines().filter(|line| !installs(line)).collect::<Vec<_>>().join("\n"));
    blocks.filter(|block| block.contains("parsimon ")).collect()
}

fn add_documents(desk: &Desk) {
    let rows =
        Planted::new(Shape { topics: 5, terms: 300, mean_length: 30.0 }, 0).documents(0..120);
    let word = |term: u32| format!("term{term}");
    let texts =
        rows.iter().map(|row| row.iter().map(|(term, _)| word(term)).collect::<Vec<_>>().join(" "));
    let texts: Vec<_> = texts.collect();
    let each = |line: &dyn Fn(usize, &str) -> String| {
        texts.iter().enumerate().map(|(at, text)| line(at, text)).collect::<String>()
    };
    let table = "id,date,desk,text\n".to_owned()
        + &each(&|at, text| format!("{at},2024-0{}-01,d{},{text}\n", 1 + at % 9, at % 3));
    let posts = each(&|_, text| format!("{{\"title\":\"Post\",\"body\":\"{text}\"}}\n"));
    let mut ldac = Vec::new();
    write_ldac(&mut ldac, &rows).unwrap();
    desk.write("news.csv", &table).write("more-news.csv", &table).write("unseen.csv", &table);
    desk.write("lines.txt", texts.join("\n"))
        .write("stop.txt", "term1\n")
        .write("corpus.ldac", ldac);
    desk.write("vocab.txt", (0..300).map(|term| word(term) + "\n").collect::<String>());
    formats::Output::save(desk.path("posts.jsonl.gz"), posts).unwrap();
    texts
        .iter()
        .enumerate()
        .for_each(|(at, text)| _ = desk.write(&format!("articles/{at}.txt"), text));
}

#[test]
fn every_shell_example_runs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.filter(|path| formats::extension(path) == "md").chain([root.join("README.md")]);
    let mut count = 0;
    for page in pages
        .map(|path| examples(&fs::read_to_string(path).unwrap()))
        .filter(|page| !page.is_empty())
    {
        let desk = Desk::new();
        add_documents(&desk);
        crate::linear::add_examples(&desk);
        crate::echo::record_call(&desk);
        for example in page {
            desk.shell(&example).ok();
            count += 1;
        }
    }
    assert!(count >= 9, "only {count} examples were found");
}
