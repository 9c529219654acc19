//! cbindgen lists all constants, then all functions. A reader wants those of one topic together.

/// A file of src/ffi.
pub struct Module {
    pub name: String,
    pub source: String,
}

impl Module {
    /// The first sentence of its comment.
    fn title(&self) -> &str {
        let line = self.source.lines().next().and_then(|line| line.strip_prefix("//! ")).unwrap_or(&self.name);
        line.split(". ").next().unwrap_or(line).trim_end_matches('.')
    }

    fn declares(&self, name: &str) -> bool {
        self.source.contains(&format!("pub const {name}:")) || self.source.contains(&format!("\"C\" fn {name}("))
    }
}

/// The constant or function that a paragraph of the header declares.
fn declared_name(paragraph: &str) -> Option<&str> {
    let code = paragraph.lines().find(|line| !line.starts_with("//"))?;
    match code.strip_prefix("#define ") {
        Some(definition) => definition.split(' ').next(),
        None => code.split_once('(')?.0.rsplit([' ', '*']).next(),
    }
}

/// Leaves the types where they are, and gives each module a section with its constants and functions.
pub fn arrange(header: &str, modules: &[Module]) -> String {
    let mut sections = vec![String::new(); modules.len()];
    let mut others = Vec::new();
    for paragraph in header.split("\n\n") {
        let module = declared_name(paragraph).and_then(|name| modules.iter().position(|module| module.declares(name)));
        let Some(section) = module.map(|index| &mut sections[index]) else {
            others.push(paragraph);
            continue;
        };
        let family = |text: &str| Some(text.lines().last()?.strip_prefix("#define PF_")?.split('_').next()?.to_owned());
        let is_same_family = family(paragraph).is_some() && family(paragraph) == family(section);
        *section += if is_same_family { "\n" } else { "\n\n" };
        *section += paragraph;
    }
    let mut body = Vec::new();
    for (module, section) in modules.iter().zip(sections).filter(|(_, section)| !section.is_empty()) {
        body.push(format!("// {:=<117}{section}", format!("==== {} ", module.title())));
    }
    let start = 1 + others.iter().position(|paragraph| paragraph.contains("extern \"C\" {")).expect("C++ guards");
    others.splice(start..start, body.iter().map(String::as_str));
    others.join("\n\n")
}
