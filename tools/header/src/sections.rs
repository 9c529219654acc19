//! cbindgen lists all constants, then all types, then all functions. A reader wants those of one topic together.
//!
//! The sections are in the order of src/ffi/mod.rs, and C needs a type before its use. So a module must come after
//! those whose types it uses, and within a module a type must come after those that it holds.

/// A file of src/ffi.
pub struct Module {
    pub name: String,
    pub source: String,
    /// The C macros that go with its types, from tools/header/macros.
    pub macros: Option<String>,
}

impl Module {
    /// The first sentence of its comment.
    fn title(&self) -> &str {
        let line = self.source.lines().next().and_then(|line| line.strip_prefix("//! ")).unwrap_or(&self.name);
        line.split(". ").next().unwrap_or(line).trim_end_matches('.')
    }

    /// Where its source declares a type, constant or function.
    fn position(&self, name: &str) -> Option<usize> {
        let forms = [("pub struct", " "), ("pub type", " "), ("pub const", ":"), ("\"C\" fn", "(")];
        forms.iter().find_map(|(before, after)| self.source.find(&format!("{before} {name}{after}")))
    }

    /// Its types and constants in the order of its source, then its macros, then its functions.
    fn section(&self, mut paragraphs: Vec<&str>) -> String {
        paragraphs.sort_by_key(|paragraph| declared_name(paragraph).and_then(|name| self.position(name)));
        let (functions, definitions): (Vec<_>, Vec<_>) = paragraphs.into_iter().partition(|text| is_function(text));
        let mut section = format!("// {:=<117}", format!("==== {} ", self.title()));
        for paragraph in definitions.into_iter().chain(self.macros.as_deref().map(str::trim_end)).chain(functions) {
            let is_same_family = family(paragraph).is_some() && family(paragraph) == family(&section);
            section += if is_same_family { "\n" } else { "\n\n" };
            section += paragraph;
        }
        section
    }
}

fn first_code_line(paragraph: &str) -> Option<&str> {
    paragraph.lines().find(|line| !line.starts_with("//") && *line != "PF_API")
}

fn is_function(paragraph: &str) -> bool {
    first_code_line(paragraph).is_some_and(|code| !code.starts_with('#') && !code.starts_with("typedef "))
}

/// The first word of the constant that some text ends with, such as `ERROR` for PF_ERROR_BUSY.
fn family(text: &str) -> Option<&str> {
    text.lines().last()?.strip_prefix("#define PF_")?.split('_').next()
}

/// The type, constant or function that a paragraph of the header declares.
fn declared_name(paragraph: &str) -> Option<&str> {
    let code = first_code_line(paragraph)?;
    if let Some(definition) = code.strip_prefix("#define ") {
        return definition.split(' ').next();
    }
    if let Some((_, callback)) = code.split_once("(*") {
        return callback.split(')').next();
    }
    code.split(['(', '{', ';']).next()?.trim_end().rsplit([' ', '*']).next()
}

/// Gives each module a section, and lists the sections after the opening comment.
pub fn arrange(header: &str, modules: &[Module]) -> String {
    let mut declarations = vec![Vec::new(); modules.len()];
    let mut frame = Vec::new();
    for paragraph in header.split("\n\n") {
        let owner = |name| modules.iter().position(|module| module.position(name).is_some());
        match declared_name(paragraph).and_then(owner) {
            Some(index) => declarations[index].push(paragraph),
            None => frame.push(paragraph),
        }
    }
    let (mut contents, mut sections) = (String::from("// Contents\n//"), Vec::new());
    for (module, paragraphs) in modules.iter().zip(declarations).filter(|(_, paragraphs)| !paragraphs.is_empty()) {
        contents += &format!("\n//     {}", module.title());
        sections.push(module.section(paragraphs));
    }
    let start = 1 + frame.iter().position(|paragraph| paragraph.contains("extern \"C\" {")).expect("C++ guards");
    frame.splice(start..start, sections.iter().map(String::as_str));
    frame.insert(1, &contents);
    frame.join("\n\n")
}
