//! The committed header is the one that the source generates, and it compiles everywhere it claims to.

use std::path::Path;
use std::process::Command;

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

/// The title and the text of each section.
fn sections(header: &str) -> Vec<(&str, &str)> {
    header.split("\n// ==== ").skip(1).map(|section| section.split_once(" =").unwrap()).collect()
}

#[test]
fn committed_header_is_current() {
    let committed = read(&prefabric_header::path());
    assert!(committed == prefabric_header::generate(), "include/prefabric.h is out of date; run `make header`");
}

#[test]
fn the_contents_follow_the_conventions_and_list_the_sections() {
    let header = read(&prefabric_header::path());
    let contents = header.split("\n\n").nth(1).unwrap().strip_prefix("// Contents\n//\n").unwrap();
    let listed: Vec<_> = contents.lines().map(|line| line.trim_start_matches(['/', ' '])).collect();
    let titles: Vec<_> = sections(&header).into_iter().map(|(title, _)| title).collect();
    assert_eq!(listed, titles);
}

#[test]
fn each_type_is_in_the_section_of_its_module() {
    let header = read(&prefabric_header::path());
    let (sections, mut types) = (sections(&header), 0);
    for file in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ffi")).unwrap() {
        let source = read(&file.unwrap().path());
        let declared =
            source.lines().filter_map(|line| line.strip_prefix("pub struct ").or(line.strip_prefix("pub type ")));
        for name in declared.filter_map(|rest| rest.split(' ').next()).filter(|name| name.starts_with("pf_")) {
            let defines = |text: &str| text.contains(&format!(" {name};\n")) || text.contains(&format!("(*{name})"));
            let (title, _) = sections.iter().find(|(_, text)| defines(text)).expect(name);
            assert!(source.starts_with(&format!("//! {title}.")), "{name} is under {title:?}");
            types += 1;
        }
    }
    assert_eq!(types, header.matches("\ntypedef ").count());
}

#[test]
fn macros_are_in_the_sections_of_their_types() {
    let header = read(&prefabric_header::path());
    let sections = sections(&header);
    let title_of = |part: &str| sections.iter().find(|(_, text)| text.contains(part)).expect(part).0;
    assert_eq!(title_of("#define PF_TRANSFORM_IDENTITY "), title_of("} pf_transform;"));
    assert_eq!(title_of("#define PF_FIELD("), title_of("} pf_field_def;"));
    assert_eq!(title_of("#define PF_STRUCT("), title_of("} pf_type_def;"));
}

#[test]
fn committed_csharp_declarations_are_current() {
    for (path, text) in prefabric_header::csharp::generate(&read(&prefabric_header::path())) {
        assert!(read(&path) == text, "{} is out of date; run `make header`", path.display());
    }
}

/// A later version could not tell such padding from a field that it has put there.
#[test]
#[cfg(target_arch = "x86_64")]
fn no_growable_struct_ends_in_padding_on_32_or_64_bits() {
    let header = read(&prefabric_header::path());
    for target in [&["-m64"][..], &["-m32"], &["-m32", "-malign-double"]] {
        let mut command = Command::new("cc");
        command.args(target).args(["-ffreestanding", "-Wpadded", "-fsyntax-only", "-x", "c"]).env("LC_ALL", "C");
        let done = command.arg(prefabric_header::path()).output().unwrap();
        let said = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.success(), "{target:?}: {said}");
        // The compiler quotes the last line of each struct that ends in padding.
        let padded = said.split("alignment boundary").skip(1).map(|rest| rest.split_once("} ").unwrap().1);
        for name in padded.map(|rest| rest.split_once(';').unwrap().0) {
            let fields = header.split_once(&format!("typedef struct {name} {{")).unwrap().1.split_once('}').unwrap().0;
            assert!(!fields.contains("struct_size;"), "{name} ends in padding with {target:?}");
        }
    }
}

#[test]
fn header_compiles_without_warnings_as_c99_and_cpp11() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("use.c");
    let program = "int main(void) { pf_entry entry = PF_INIT(pf_entry); return (int)entry.kind; }\n";
    std::fs::write(&source, program).unwrap();
    for (compiler, language, standard) in [("cc", "c", "-std=c99"), ("c++", "c++", "-std=c++11")] {
        let mut command = Command::new(compiler);
        command.args(["-x", language, standard, "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only"]);
        let done = command.arg("-include").arg(prefabric_header::path()).arg(&source).output().unwrap();
        assert!(done.status.success(), "{standard}: {}", String::from_utf8_lossy(&done.stderr));
    }
}
