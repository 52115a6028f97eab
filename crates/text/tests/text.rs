//! Tests of splitting, languages and vocabularies.

use numerics::random::Stream;
use proptest::prelude::*;
use text::{Error, Lexicon, Settings, Splitting, Vocabulary};

fn unfiltered() -> Settings {
    Settings { languages: Some(Vec::new()), ..Settings::default() }
}

fn terms_with(settings: &Settings, texts: &[impl AsRef<str> + Sync]) -> Vec<String> {
    let mut terms = Vocabulary::fit(settings, texts).unwrap().0.terms().to_vec();
    terms.sort();
    terms
}

fn words(text: &str) -> String {
    terms_with(&unfiltered(), &[text]).join(" ")
}

/// Documents of words `w0` to `w299` in no order, each followed by what `extra` gives for it.
fn filler(documents: usize, extra: impl Fn(usize) -> &'static str) -> Vec<String> {
    let mut draws = Stream::new(1);
    let mut some = || (0..30).map(|_| format!("w{} ", draws.below(300))).collect::<String>();
    (0..documents).map(|document| some() + extra(document)).collect()
}

#[test]
fn combining_marks_stay_within_their_words() {
    assert_eq!(words("हिन्दी भाषा। తెలుగు"), "भाषा हिन्दी తెలుగు");
}

#[test]
fn every_spelling_of_a_word_is_one_term() {
    assert_eq!(words("café CAFÉ cafe\u{301} ｃａｆé ca\u{ad}fé\u{a0}«café» café™"), "café");
    assert_eq!(words("Straße straße STRASSE οδός οδός ΟΔΌΣ İzmir izmir"), "izmir straße οδός");
}

#[cfg(feature = "dictionaries")]
#[test]
fn chinese_japanese_and_thai_are_split_into_words() {
    assert_eq!(words("我们喜欢学习。iPhone手机"), "iphone 喜欢 学习 我们 手机");
    assert_eq!(words("東京の大学で勉強"), "勉強 大学 東京");
    assert_eq!(words("ภาษาไทย"), "ภาษา ไทย");
}

#[test]
fn addresses_markup_and_numbers_are_dropped() {
    let noisy = "see https://a.example/x?y=zz, www.example.de/aa bit.ly/bb example.com and \
                 Ann.Lee@mail.example.de &amp;&#39;<br /><a href=\"x y\">IL-6</a> 1,999.50 \x1b[31mred";
    assert_eq!(words(noisy), "and il-6 red see");
    assert_eq!(words("if aa<bb and bb>cc @dd AT&T ends.Next"), "aa and at bb cc dd ends if next");
}

#[test]
fn function_words_go_without_a_language_being_named() {
    let german = "Der Hund wurde schon immer von dem Kind gefüttert, weil es auch nicht mehr als die Katze ist";
    let spanish =
        "El perro de la casa puede ser más grande que los gatos, aunque no lo es para todos";
    let english = "The war would also be over, and a man in the hat was there with them";
    let settings = Settings::default();
    assert_eq!(terms_with(&settings, &[german]), ["gefüttert", "hund", "katze", "kind"]);
    assert_eq!(terms_with(&settings, &[spanish]), ["casa", "gatos", "grande", "perro"]);
    assert_eq!(terms_with(&settings, &[english]), ["hat", "man", "war"]);
    assert_eq!(terms_with(&settings, &[german, spanish]).len(), 8);
}

#[test]
fn languages_parse_from_codes_and_names() {
    assert_eq!("pt-BR".parse::<text::Language>(), "Portuguese".parse());
    assert!("klingon".parse::<text::Language>().unwrap_err().to_string().contains("de, el, en"));
}

#[test]
fn own_stop_words_are_folded_like_text_and_are_not_unseen() {
    let settings = Settings { stop_words: vec!["ÉTÉ".into()], ..unfiltered() };
    let (vocabulary, _) = Vocabulary::fit(&settings, &["été hiver"]).unwrap();
    assert_eq!(vocabulary.terms(), ["hiver"]);
    assert_eq!(vocabulary.counter().count(&["Été neige neige 12"]).unseen, [2.0]);
}

#[test]
fn a_stem_is_shown_as_its_commonest_form_and_matches_new_forms() {
    let settings = Settings { stem: true, ..Settings::default() };
    let (vocabulary, _) =
        Vocabulary::fit(&settings, &["the studies of a study and studies"]).unwrap();
    assert_eq!(vocabulary.terms(), ["studies"]);
    assert_eq!(vocabulary.counter().count(&["Studied"]).rows.row(0).total(), 1.0);
}

#[test]
fn words_that_go_together_become_a_phrase_but_not_across_punctuation() {
    let texts = filler(100, |document| ["New York", "salt, pepper", "new", ""][document % 4]);
    let (vocabulary, _) = Vocabulary::fit(&unfiltered(), &texts).unwrap();
    let named = |text| {
        let counts = vocabulary.counter().count(&[text]);
        let names =
            counts.rows.row(0).indices.iter().map(|&term| &*vocabulary.terms()[term as usize]);
        (names.collect::<Vec<_>>().join(" "), counts.unseen[0])
    };
    assert_eq!(named("new-york"), ("new_york".into(), 0.0));
    assert_eq!(named("new. York"), ("new".into(), 1.0));
    assert_eq!(vocabulary.terms().iter().filter(|term| term.contains('_')).count(), 1);
}

#[test]
fn rare_and_ubiquitous_words_are_dropped_and_the_counts_follow() {
    let texts =
        filler(100, |document| if document == 0 { "everywhere once" } else { "everywhere" });
    let (vocabulary, counts) = Vocabulary::fit(&unfiltered(), &texts).unwrap();
    assert!(vocabulary.terms().iter().all(|term| term.starts_with('w')));
    for (text, row) in texts.iter().zip(counts.rows.iter()) {
        for (term, count) in row.iter() {
            let occurrences =
                text.split(' ').filter(|word| *word == vocabulary.terms()[term as usize]);
            assert_eq!(occurrences.count() as f32, count);
        }
    }
    assert_eq!(terms_with(&Settings { max_terms: Some(7), ..unfiltered() }, &texts).len(), 7);
}

#[test]
fn ready_made_tokens_are_kept_as_they_are() {
    let settings = Settings { splitting: Splitting::Tokens, ..Settings::default() };
    assert_eq!(
        terms_with(&settings, &["The C++ 42", "New York\x1fa\x1f"]),
        ["42", "C++", "New York", "The", "a"]
    );
}

#[test]
fn frequent_new_words_are_admitted_after_the_old_terms() {
    let (mut vocabulary, _) = Vocabulary::fit(&unfiltered(), &filler(100, |_| "")).unwrap();
    let old = vocabulary.terms().to_vec();
    let mut lexicon = Lexicon::new(Splitting::Words);
    let sequences =
        lexicon.scan(&filler(50, |document| if document == 0 { "typo" } else { "virus" }));
    assert_eq!(vocabulary.admit(&lexicon, &sequences), Ok(1));
    assert_eq!(vocabulary.terms(), [old, vec!["virus".into()]].concat());
}

#[test]
fn an_empty_vocabulary_says_what_to_change() {
    assert_eq!(Vocabulary::fit(&Settings::default(), &["12", ""]).unwrap_err(), Error::NoWords);
    let error = Vocabulary::fit(&Settings::default(), &["to be or not to be"]).unwrap_err();
    assert!(error.to_string().contains("--language none"));
}

#[test]
fn threads_change_nothing_and_new_text_is_counted_like_old() {
    let texts = filler(6000, |document| ["san francisco", "überall", ""][document % 3]);
    let fit = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Vocabulary::fit(&Settings::default(), &texts).unwrap())
    };
    let ((one, counts), (three, same_counts)) = (fit(1), fit(3));
    assert_eq!((one.terms(), &counts), (three.terms(), &same_counts));
    assert_eq!(one.counter().count(&texts), counts);
}

proptest! {
    #[test]
    fn any_text_gives_terms_that_find_themselves(text in "(\\PC|[a-c .@&<>:/;-]|\u{301}|www|com){0,60}") {
        if let Ok((vocabulary, counts)) = Vocabulary::fit(&unfiltered(), &[&text]) {
            prop_assert_eq!(counts.rows.row(0).len(), vocabulary.terms().len());
            prop_assert_eq!(counts.unseen[0], 0.0);
        }
    }
}
