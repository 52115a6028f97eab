//! The HTML report.

use super::*;

const MARKUP: &str = "</script><img src=x onerror=document.title='run'><!--";

/// A page in which markup is a term, a document, an id, a group and a column's name.
fn page_with_markup() -> Desk {
    let (desk, token) = (Desk::new(), MARKUP.replace(' ', "/"));
    let hostile = format!(
        "{MARKUP},2024-01-01,{MARKUP},{MARKUP} {}\n",
        format!("{token} rocket orbit moon ").repeat(200)
    );
    let table = news(150, 3, 0).replace("the ", "").replace("desk", "<b>desk") + &hostile;
    desk.write("news.csv", table).run("topics train news.csv -k 3 -o model --tokens --min-documents 1 --report page.html --by <b>desk").ok();
    desk
}

#[test]
fn the_page_loads_nothing_and_holds_markup_only_as_text() {
    let page = page_with_markup().text("page.html");
    assert!(
        page.contains("onerror")
            && !page.contains("<img")
            && !page.contains("<b>")
            && !page.contains("<!--")
    );
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(!page.contains("href=") && !page.contains("src=\"") && !page.contains("url("));
}

/// Runs `probe` at the end of the page, and returns what it does.
fn in_chromium(desk: &Desk, page: &str, probe: &str) -> Value {
    let probe = format!(
        "<script>document.body.replaceChildren('RESULT' + JSON.stringify((() => {{ {probe} }})()) + 'RESULT')</script>"
    );
    desk.write("probed.html", desk.text(page) + &probe);
    let mut chromium = std::process::Command::new("chromium");
    chromium.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--dump-dom",
    ]);
    chromium
        .arg(format!("--user-data-dir={}", desk.path("profile").display()))
        .arg(desk.path("probed.html"));
    let dom = String::from_utf8(chromium.output().unwrap().stdout).unwrap();
    let result = dom.split("RESULT").nth(1).expect("the probe ran");
    serde_json::from_str(&result.replace("&lt;", "<").replace("&gt;", ">")).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn in_chromium_the_controls_work_and_markup_is_shown_as_text() {
    let desk = page_with_markup();
    let space = top_words(&desk, "model")
        .iter()
        .position(|words| words.contains(&"rocket".into()))
        .unwrap();
    let probe = format!(
        "const all = (query) => [...document.querySelectorAll(query)];
         const texts = (query) => all(query).map((node) => node.textContent);
         const set = (id, value) => Object.assign(byId(id), {{ value }}).dispatchEvent(new Event('input'));
         all('#map [data-topic=\"{space}\"]')[0].dispatchEvent(new Event('click'));
         const frequent = texts('#words .name');
         set('relevance', 0);
         set('filter', 'GARLIC');
         return ({{ title: document.title, injected: all('img, b').length, heading: texts('#heading')[0], frequent,
            particular: texts('#words .name'), quotes: texts('blockquote'), groups: texts('#chart .name'),
            rows: all('#topics tbody tr').filter((row) => row.offsetHeight).length, curves: all('#curve svg').length }})"
    );
    let seen = in_chromium(&desk, "page.html", &probe);
    let holds = |list: &str, text: &str| {
        seen[list].as_array().unwrap().iter().any(|item| item.as_str().unwrap().contains(text))
    };
    assert!(seen["title"] == "Topics of news.csv" && seen["injected"] == 0, "{seen}");
    assert!(seen["heading"].as_str().unwrap().starts_with(&format!("Topic {space}:")));
    assert!(
        holds("quotes", MARKUP) && holds("groups", MARKUP) && holds("frequent", "</script><img/"),
        "{seen}"
    );
    assert!(
        seen["frequent"] != seen["particular"] && seen["rows"] == 1 && seen["curves"] == 1,
        "{seen}"
    );
}

#[test]
#[ignore = "needs Chromium"]
fn in_chromium_months_are_charted_in_order() {
    let desk = trained();
    desk.run("topics infer model news.csv --by date:month --report page.html").ok();
    let probe = "return [...document.querySelectorAll('#chart circle')].map((dot) => [dot.cx.baseVal.value, dot.textContent.slice(0, 7)])";
    let dots: Vec<(f64, String)> =
        serde_json::from_value(in_chromium(&desk, "page.html", probe)).unwrap();
    assert!(dots.len() == 12 && dots.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1), "{dots:?}");
}
