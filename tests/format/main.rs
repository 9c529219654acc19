//! Layer files: round trips, diffs, hand edits and refusals.

mod random;

use std::sync::Arc;
use std::time::{Duration, Instant};

use prefabric::base::{ErrorKind, Limits};
use prefabric::format::{self, Form, Head, LayerFile, PrefabHead};
use prefabric::identity::Id;
use prefabric::layer::{Anchor, Floats, Position, Record, Records};
use prefabric::schema::{DEEPEST_VALUE, Kind, TypeTag, Typed, Value};
use uuid::Uuid;

use crate::random::Random;

const FORMS: [Form; 2] = [Form::Text, Form::Binary];

fn read(bytes: impl AsRef<[u8]>) -> prefabric::base::Result<LayerFile> {
    format::read(bytes.as_ref(), &Limits::default())
}

fn text(file: &LayerFile) -> String {
    String::from_utf8(format::write(file, Form::Text)).unwrap()
}

fn scene(records: Records) -> LayerFile {
    LayerFile { id: Uuid::from_u128(0xabc), game_version: 0, head: Head::Scene, records }
}

#[test]
fn random_files_round_trip_through_both_forms() {
    for seed in 0..300 {
        let file = Random::new(seed).file(seed as usize % 40);
        for form in FORMS {
            let bytes = format::write(&file, form);
            let loaded = read(&bytes).unwrap_or_else(|error| panic!("seed {seed}, {form:?}: {error}"));
            assert_eq!(loaded, file, "seed {seed}");
            // Equality passes over the labels of references.
            assert_eq!(format!("{loaded:?}"), format!("{file:?}"), "seed {seed}");
            assert_eq!(FORMS.map(|form| format::write(&loaded, form)), FORMS.map(|form| format::write(&file, form)));
            let identity = match &file.head {
                Head::Prefab(head) => Some((file.id, PrefabHead { model: None, ..head.clone() })),
                _ => None,
            };
            assert_eq!(format::peek(&bytes, &Limits::default(), &Default::default()), Ok(identity));
        }
    }
}

fn documented() -> Vec<String> {
    let manual = include_str!("../../docs/formats.md").replace("\r\n", "\n");
    let blocks = manual.split("```json\n").skip(1).map(|rest| rest.split("```").next().unwrap().to_string());
    blocks.filter(|block| block.contains("\"objects\"")).collect()
}

#[test]
fn the_manual_shows_files_as_they_are_written() {
    assert_eq!(documented().len(), 3);
    for block in documented() {
        assert_eq!(text(&read(&block).unwrap()), block);
    }
}

#[test]
fn one_changed_value_is_one_changed_line() {
    let file = read(&documented()[1]).unwrap();
    type Edit = fn(&mut Record);
    let edits: [(usize, Edit, &str); 4] = [
        (0, |record| record.name = Some("A\nB".into()), r#""name": "A\nB","#),
        (0, |record| record.translation = Some(Floats([0.3, 2.0, -0.0])), r#""translation": [0.3, 2.0, -0.0],"#),
        (0, |record| record.position.as_mut().unwrap().rank = 1.5, r#""order": 1.5,"#),
        (
            1,
            |record| {
                record.fields = record.fields.map_values(&mut |_| Value::from_json(r#"{"a":[1,{"b":2}]}"#).unwrap())
            },
            r#""falloff.range": {"a": [1, {"b": 2}]}"#,
        ),
    ];
    for (index, edit, line) in edits {
        let mut edited = file.clone();
        edit(edited.records.values_mut().nth(index).unwrap());
        let (before, after) = (text(&file), text(&edited));
        assert_eq!(before.lines().count(), after.lines().count());
        let changed = before.lines().zip(after.lines()).filter(|(old, new)| old != new).map(|(_, new)| new.trim());
        assert_eq!(changed.collect::<Vec<_>>(), [line]);
    }
}

/// Writes `@x` as a UUID that is all that digit, and single quotes as double ones.
fn expand(short: &str) -> String {
    "0123abcdef".chars().fold(short.replace('\'', "\""), |text, digit| {
        let uuid = Uuid::try_parse(&digit.to_string().repeat(32)).unwrap();
        text.replace(&format!("@{digit}"), &uuid.to_string())
    })
}

/// The entries start on line 2.
fn scene_of(entries: &str) -> String {
    expand(&format!("{{'prefabric': 'scene', 'format': 1, 'id': '@e', 'objects': [\n{entries}\n]}}"))
}

fn prefab_of(entries: &str) -> String {
    scene_of(entries).replace("\"scene\"", &expand("'prefab', 'key': 'A:B', 'root': '@a'"))
}

#[test]
fn hand_edited_text_loads() {
    let plain = expand(
        "{'objects': [{'components': [{'fields': {'l#@c:added': {'$ref': '@a/@d x'}}, 'type': 'T', 'id': '@b'}],\n\
         'pins': {'@c': '@d'}, 'after': '@c', 'scale': [1, 2, 3], 'prefab': {'key': 'A:B', 'id': '@e'}, 'id': '@a'}],\n\
         'id': '@e', 'format': 1, 'prefabric': 'scene'}",
    );
    let file = read(&plain).unwrap();
    let [object, component] = Vec::from_iter(file.records.values())[..] else { panic!("{file:?}") };
    assert_eq!(object.scale, Some(Floats([1.0, 2.0, 3.0])));
    assert_eq!(component.ty.as_ref().unwrap().version, TypeTag::UNLISTED);
    let upper = ["@a", "@b", "@c", "@d", "@e"]
        .map(expand)
        .iter()
        .fold(plain.clone(), |text, uuid| text.replace(uuid, &uuid.to_uppercase()));
    let marked = format!("\u{feff}{}", upper.replace('\n', "\r\n"));
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = plain.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [marked.as_bytes(), &little, &big] {
        assert_eq!(text(&read(bytes).unwrap()), text(&file));
    }
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, kind: ErrorKind, start: &str, cause: &str) {
    let error = read(bytes).unwrap_err();
    assert!(error.kind == kind && error.message.starts_with(start) && error.message.contains(cause), "{error:?}");
    assert!(!error.message.contains(char::is_control), "{error:?}");
}

#[test]
fn bad_entries_are_refused_with_line_and_cause() {
    let cases = [
        ("{'id': '@a'},\n<<<<<<< HEAD\n=======\n>>>>>>> x", "conflict markers"),
        ("{'id': '@a'},\n{'id': '@a'}", "duplicate ID"),
        ("{'id': '@a'},\n{'target': '@a'}", "duplicate ID"),
        ("{'id': '@a', 'components': [\n{'id': '@a', 'type': 'T'}]}", "duplicate ID"),
        ("{'id': '@a', PREFAB, 'overrides': [{'member': '@b'}]},\n{'target': '@a/@b'}", "duplicate ID"),
        ("{'id': '@a', PREFAB, 'pins': {'@1': '@b',\n'@2': '@b'}}", "duplicate ID"),
        ("{'id': '@b'}, {'id': '@a', PREFAB, 'pins': {\n'@1': '@b'}}", "duplicate ID"),
        (
            "{'id': '@a', PREFAB, 'pins': {'@1': '@c'}}, {'id': '@b', PREFAB, 'steps': [\n{'pins': {'@2': '@c'}}]}",
            "duplicate ID",
        ),
        ("{\n'id': '@0'}", "nil UUID"),
        ("{\n'id': '@f'}", "max UUID"),
        ("{'id': '@a',\n'parent': '@b/@f'}", "max UUID"),
        ("{'id': '@a',\n'parent': '@0'\n}", "not the ID"),
        ("{'id': '@a',\n'after': '@0'}", "nil UUID"),
        ("{'id': '@a', PREFAB, 'overrides': [\n{'member': '@0'}]}", "nil UUID"),
        ("{'id': '@a', PREFAB, 'pins': {\n'@1': '@f'}}", "max UUID"),
        ("{'target': '@a', 'type': 'T', 'fields': {\n'r': [{'$ref': '@f'}]}}", "max UUID"),
        ("{'id': '@a',\n'name': 'a\\u0000\\u001b'}", "zero byte"),
        ("{'id': '@a',\n'nmae\\u001b': 'x'}", "unknown field `nmae"),
        ("{'id': '@a', 'name': 'x',\n'name': 'y'}", "duplicate field `name`"),
        ("{'target': '@a', 'type': 'T', 'fields': {'x': 1,\n'x': 2}}", "duplicate key \"x\""),
        ("{'target': '@a', 'type': 'T',\n'scale': [1, 1, 1]}", "only an object has `scale`"),
        ("{'id': '@a',\n'fields': {'x': 1}}", "only a component has `fields`"),
        ("{'target': '@a', 'type': 'T',\n'components': [{'id': '@b', 'type': 'T'}]}", "only an object"),
        ("\n{'id': '@a', 'type': 'T'}", "has no object"),
        ("{'id': '@a', 'type': 'T', 'parent': '@c'},\n{'id': '@b', 'type': 'T', 'parent': '@a'}", "has no object"),
        ("{'id': '@a', 'components': [\n{'id': '@b'}]}", "has no `type`"),
        ("{'id': '@a', 'components': [{'id': '@b', 'type': 'T',\n'parent': '@c'}]}", "names another"),
        ("{'target': '@a',\n'type': 'T#2'}", "neither in `types`"),
        ("{'id': '@a',\n'overrides': [{'member': '@b'}]}", "no `prefab`"),
        ("{'id': '@a',\n'pins': {'@b': '@c'}}", "no `prefab`"),
        ("{'target': '@a',\nPREFAB}", "only an own object"),
        ("{'id': '@a', PREFAB, 'pins': {'@1': '@2'},\n'steps': [{}]}", "both"),
        ("\n{'member': '@a'}", "belongs in"),
        ("\n{'name': 'x'}", "exactly one of"),
        ("{'id': '@a',\n'after': 'end'\n}", "\"start\" or a UUID"),
        ("{'id': '@a',\n'scale': [1, 1]\n}", "3 numbers"),
        ("{'id': '@a',\n'scale': [1, 1, 1e39]\n}", "3 numbers"),
    ];
    for (entries, cause) in cases {
        let entries = entries.replace("PREFAB", "'prefab': {'id': '@d', 'key': 'A:B'}");
        refused(scene_of(&entries), ErrorKind::Damaged, "line 3: ", cause);
    }
}

#[test]
fn bad_heads_are_refused() {
    let with = |file: String, keys: &str| file.replacen('{', &expand(&format!("{{\n{keys},")), 1);
    let save = || scene_of("").replace("scene", "save");
    let cases = [
        (prefab_of("{'target': '@a'}"), "line 1: ", "not an own object"),
        (prefab_of("{'id': '@a', 'parent': '@b'}"), "line 2: ", "has a parent"),
        (prefab_of("{'id': '@a', 'removed': true}"), "line 2: ", "is removed"),
        (prefab_of("{'id': '@a'},\n{'id': '@b'}"), "line 3: ", "only one root"),
        (scene_of("").replace("scene", "prefab"), "line 1: ", "needs a `key`"),
        (with(scene_of(""), "'key': 'A:B'"), "line 2: ", "only a prefab"),
        (with(scene_of(""), "'uids': {'max': 1}"), "line 2: ", "only a save game"),
        (with(save(), "'uids': {'max': 1, 'pairs': {'2': '@a'}}"), "line 2: ", "UID 2"),
        (with(prefab_of("{'id': '@a'}"), "'model': [{'a': 1, 'a': 2}]"), "line 2: ", "duplicate key"),
        (expand("{'prefabric': 'types', 'format': 1, 'types': []}"), "line 1: ", "types file"),
        (expand("{'asset': {'version': '2.0'}}"), "line 1: ", "glTF"),
        ("glTF\u{2}\0\0\0".into(), "", "glTF"),
        (expand("{'name': 'x', 'format': 7}"), "line 1: ", "not a prefabric file"),
        ("hello".into(), "line 1: ", "not a prefabric file"),
        (String::new(), "line 1: ", "empty"),
        (scene_of("").replace("]}", ""), "line 3: ", "truncated"),
    ];
    for (file, line, cause) in cases {
        refused(file, ErrorKind::Damaged, line, cause);
    }
}

#[test]
fn a_newer_format_is_named_before_its_keys_are_judged() {
    let mut binary = format::write(&scene(Records::new()), Form::Binary);
    binary[8] = 3;
    for bytes in [expand("{'novel': 1, 'objects': 5, 'prefabric': 'world', 'format': 3}").into_bytes(), binary] {
        refused(&bytes, ErrorKind::TooNew, "", "version 3, and this library reads up to version 2");
        assert_eq!(format::peek(&bytes, &Limits::default(), &Default::default()).unwrap_err().kind, ErrorKind::TooNew);
    }
}

#[test]
fn loops_are_found_at_any_depth() {
    refused(scene_of("{'id': '@a',\n'parent': '@a/@b'}"), ErrorKind::Cycle, "line 3: ", "loop");
    let id = |number| Id::own(Uuid::from_u128(number));
    let link = |number| (id(number), Record { own: true, parent: Some(id(number + 1).into()), ..Record::default() });
    let mut file = scene((1..=100_000).map(link).collect());
    let start = Instant::now();
    assert_eq!(read(format::write(&file, Form::Binary)).unwrap().records.len(), 100_000);
    file.records.get_mut(&id(100_000)).unwrap().parent = Some(id(1).into());
    refused(format::write(&file, Form::Binary), ErrorKind::Cycle, "", "loop");
    assert!(start.elapsed() < Duration::from_secs(60), "a walk is quadratic");
}

#[test]
fn the_deepest_value_loads_and_both_forms_share_the_limits() {
    let tag = Arc::new(TypeTag { uses: [("U".into(), 1)].into(), ..TypeTag::new("T".into(), 1) });
    let wrap =
        |inner| Typed { kind: Kind::Named("T".into()), tag: Some(tag.clone()), value: Value::map([("a", inner)]) };
    let deep = (0..DEEPEST_VALUE).fold(Value::Float(f64::NAN), |inner, _| Value::Typed(Arc::new(wrap(inner))));
    // A component on a member is the deepest place in a file.
    let mut file = read(scene_of(
        "{'id': '@a', 'prefab': {'id': '@d', 'key': 'A:B'}},\
         {'id': '@b', 'type': 'T', 'parent': '@a/@c', 'fields': {'x': 0}}",
    ))
    .unwrap();
    for record in file.records.values_mut() {
        record.fields = record.fields.map_values(&mut |_| deep.clone());
    }
    for form in FORMS {
        let bytes = format::write(&file, form);
        assert_eq!(read(&bytes).unwrap(), file);
        let fault = |limits| format::read(&bytes, &limits).err().map(|error| error.kind);
        assert_eq!(fault(Limits { json_depth: 89, ..Limits::default() }), None);
        assert_eq!(fault(Limits { json_depth: 88, ..Limits::default() }), Some(ErrorKind::Limit));
        assert_eq!(fault(Limits { file_bytes: bytes.len() as u64 - 1, ..Limits::default() }), Some(ErrorKind::Limit));
    }
}

#[test]
fn damage_to_a_binary_file_is_named() {
    let bytes = format::write(&Random::new(1).file(4), Form::Binary);
    for end in 1..bytes.len() {
        refused(&bytes[..end], ErrorKind::Damaged, "", "truncated");
    }
    for at in 20..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1;
        refused(flipped, ErrorKind::Damaged, "", "checksum");
    }
    refused([&bytes[..], b"\n"].concat(), ErrorKind::Damaged, "", "follow its end");
    refused([&bytes[..4], &bytes[5..]].concat(), ErrorKind::Damaged, "", "line endings");
    let position = Some(Position { anchor: Anchor::End, rank: f64::NAN });
    let file = scene([(Id::own(Uuid::from_u128(1)), Record { position, ..Record::default() })].into());
    refused(format::write(&file, Form::Binary), ErrorKind::Damaged, "", "not finite");
}

#[test]
fn truncated_text_is_refused() {
    let source = text(&Random::new(2).file(5));
    for end in 0..source.len() - 1 {
        refused(&source.as_bytes()[..end], ErrorKind::Damaged, "line ", "");
    }
}

#[test]
fn a_mutated_file_is_refused_or_round_trips() {
    let (mut accepted, mut rejected) = (0, 0);
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let form = FORMS[seed as usize % 2];
        let original = format::write(&random.file(6), form);
        for _ in 0..100 {
            let mut bytes = original.clone();
            for _ in 0..=random.below(2) {
                let (at, any, copied) = (random.below(bytes.len()), random.below(256) as u8, random.pick(&bytes));
                bytes[at] = random.pick(&[any, copied]);
            }
            if form == Form::Binary {
                // A matching checksum lets the damage reach the parser.
                let checksum = crc32fast::hash(&bytes[24..]);
                bytes[20..24].copy_from_slice(&checksum.to_le_bytes());
            }
            let peeked = format::peek(&bytes, &Limits::default(), &Default::default());
            match read(&bytes) {
                Ok(file) => {
                    accepted += 1;
                    assert!(peeked.is_ok(), "seed {seed}");
                    for form in FORMS {
                        assert_eq!(read(format::write(&file, form)).as_ref(), Ok(&file));
                    }
                }
                Err(error) => {
                    rejected += 1;
                    assert!(!error.message.contains(char::is_control), "{error:?}");
                }
            }
        }
    }
    assert!(accepted > 100 && rejected > 100, "{accepted} accepted, {rejected} rejected");
}

#[test]
fn a_pack_holds_types_and_prefabs() {
    let limits = Limits::default();
    let files = (0..12).map(|seed| Random::new(seed).file(3));
    let (prefabs, others): (Vec<_>, Vec<_>) = files.partition(|file| matches!(file.head, Head::Prefab(_)));
    assert!(prefabs.len() > 1);
    let pack = format::write_pack(b"types", &prefabs);
    assert_eq!(format::read_pack(&pack, &limits), Ok((b"types".to_vec(), prefabs)));
    assert_eq!(format::read_pack(&format::write_pack(b"", &[]), &limits), Ok((Vec::new(), Vec::new())));
    refused(&pack, ErrorKind::Damaged, "", "it is a pack");
    let cause = |bytes: &[u8]| format::read_pack(bytes, &limits).unwrap_err().message.clone();
    assert!((1..pack.len()).all(|end| cause(&pack[..end]).contains("truncated")));
    assert!(cause(&format::write(&others[0], Form::Binary)).contains("not a pack"));
    assert!(cause(&format::write_pack(b"", &others)).contains("only prefabs"));
    assert_eq!(format::read_pack(&pack, &Limits { file_bytes: 9, ..limits }).unwrap_err().kind, ErrorKind::Limit);
}
