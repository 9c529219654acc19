//! Translates the C header into the raw P/Invoke declarations and the public enums of the C# binding.

use std::collections::HashMap;
use std::path::PathBuf;

const PREAMBLE: &str = "// Generated from include/prefabric.h by `make header`.\n#nullable enable\n";

/// The families of constants that C# users see: their prefix, the enum's name, and its summary.
const ENUMS: [(&str, &str, &str); 14] = [
    ("PF_ERROR_", "ErrorCode", "Why a call failed."),
    ("PF_ENTRY_", "EntryKind", "What an entry of a report is about. Later versions may add kinds."),
    ("PF_ATTRIBUTE_", "AttributeKind", "The part of an object or component that an override or orphan sets."),
    ("PF_STAGE_", "ReinstancerStage", "How far a re-instancer has come."),
    ("PF_HANDLE_", "HandleKind", "What a handle names."),
    ("PF_OBJECT_", "ObjectFlags", "What is true of an object."),
    ("PF_LAYER_", "LayerKind", "A layer that can supply a value."),
    ("PF_EVENT_", "ChangeFlags", "What changed about an object or component."),
    ("PF_PART_", "DocumentPart", "One of the lists in a document."),
    ("PF_TEXT_", "TextKind", "One of the texts of a document's part."),
    ("PF_PROJECTION_", "ProjectionKind", "How a camera projects."),
    ("PF_LIGHT_", "LightKind", "How a light shines."),
    ("PF_PROPERTY_", "ChannelProperty", "What an animation channel changes."),
    ("PF_INTERPOLATION_", "ChannelInterpolation", "How an animation channel gets from key to key."),
];

const PRIMITIVES: [(&str, &str); 10] = [
    ("void", "void"),
    ("char", "byte"),
    ("uint8_t", "byte"),
    ("int32_t", "int"),
    ("uint32_t", "uint"),
    ("int64_t", "long"),
    ("uint64_t", "ulong"),
    ("size_t", "nuint"),
    ("float", "float"),
    ("double", "double"),
];

/// The words that C allows as names and C# does not.
const KEYWORDS: [&str; 12] =
    ["base", "checked", "event", "fixed", "in", "is", "lock", "object", "out", "params", "ref", "string"];

/// A field, a parameter, or a function's result and name.
struct Declarator<'a> {
    is_const: bool,
    base: &'a str,
    stars: usize,
    name: String,
}

impl<'a> Declarator<'a> {
    fn parse(text: &'a str) -> Self {
        let words: Vec<_> = text.split([' ', '*']).filter(|word| !["", "const", "struct"].contains(word)).collect();
        let [base, name] = words[..] else { panic!("the C# generator cannot read {text:?}") };
        let name = if KEYWORDS.contains(&name) { format!("@{name}") } else { name.into() };
        Self { is_const: text.trim_start().starts_with("const "), base, stars: text.matches('*').count(), name }
    }
}

#[derive(Default)]
struct Translator<'a> {
    header: &'a str,
    /// The C# name of each C type that can be passed by value.
    types: HashMap<String, String>,
    opaque: Vec<String>,
    declarations: String,
    functions: String,
}

impl Translator<'_> {
    /// As it lies in memory.
    fn plain(&self, it: &Declarator) -> String {
        if self.opaque.iter().any(|name| name == it.base) {
            return format!("IntPtr{}", "*".repeat(it.stars - 1));
        }
        let base = self.types.get(it.base).unwrap_or_else(|| panic!("the C# generator has no type for {}", it.base));
        format!("{base}{}", "*".repeat(it.stars))
    }

    fn has_free(&self, name: &str) -> bool {
        self.header.contains(&format!("void {name}_free("))
    }

    /// As the marshaller takes it: it pins arrays, and keeps a SafeHandle from being freed during the call.
    fn marshalled(&self, it: &Declarator) -> String {
        match it.stars {
            1 if it.base == "char" && it.is_const => "byte[]?".into(),
            1 if self.has_free(it.base) => it.base.into(),
            2 if self.has_free(it.base) => format!("out {}", it.base),
            _ => self.plain(it),
        }
    }

    fn parameters(&self, list: &str, translate: fn(&Self, &Declarator) -> String) -> String {
        let given = list.trim_end_matches(')').split(',').filter(|text| *text != "void").map(Declarator::parse);
        given.map(|it| format!("{} {}", translate(self, &it), it.name)).collect::<Vec<_>>().join(", ")
    }

    fn add_opaque(&mut self, name: &str) {
        self.opaque.push(name.into());
        if self.has_free(name) {
            self.declarations += &format!(
                "\ninternal sealed class {name} : NativeHandle\n{{\n    public {name}() {{ }}\n    \
                 protected override void Free() => Native.{name}_free(handle);\n}}\n"
            );
        }
    }

    fn add_struct(&mut self, body: &str, name: &str) {
        let mut text = format!("\n[StructLayout(LayoutKind.Sequential)]\ninternal unsafe struct {name}\n{{\n");
        for field in body.split_terminator(';').filter(|field| !field.trim().is_empty()).map(Declarator::parse) {
            let fixed = if field.name.contains('[') { "fixed " } else { "" };
            text += &format!("    public {fixed}{} {};\n", self.plain(&field), field.name);
        }
        self.declarations += &(text + "}\n");
        self.types.insert(name.into(), name.into());
    }

    fn add_callback(&mut self, result: &str, rest: &str) {
        let (name, list) = rest.split_once(")(").expect("a callback should have parameters");
        self.declarations += &format!(
            "\n[UnmanagedFunctionPointer(CallingConvention.Cdecl)]\ninternal unsafe delegate {} {name}({});\n",
            self.plain(&Declarator::parse(&format!("{result} result"))),
            self.parameters(list, Self::plain)
        );
        self.types.insert(name.into(), "IntPtr".into());
    }

    fn add_function(&mut self, head: &str, list: &str) {
        let head = Declarator::parse(head);
        let translate = if head.name.ends_with("_free") { Self::plain } else { Self::marshalled };
        self.functions += &format!(
            "\n    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]\n    \
             public static extern {} {}({});\n",
            self.plain(&head),
            head.name,
            self.parameters(list, translate)
        );
    }

    fn add(&mut self, statement: &str) {
        let Some(definition) = statement.strip_prefix("typedef ") else {
            let (head, list) = statement.split_once('(').expect("any other statement should be a function");
            return self.add_function(head, list);
        };
        if let Some((body, name)) = definition.split_once('{').and_then(|(_, rest)| rest.split_once("} ")) {
            self.add_struct(body, name);
        } else if let Some((result, rest)) = definition.split_once("(*") {
            self.add_callback(result, rest);
        } else if definition.starts_with("struct ") {
            self.add_opaque(Declarator::parse(definition).base);
        } else {
            let alias = Declarator::parse(definition);
            let target = self.plain(&alias);
            self.types.insert(alias.name, target);
        }
    }
}

struct Constant<'a> {
    name: &'a str,
    value: u32,
    comment: String,
}

fn constants(header: &str) -> Vec<Constant<'_>> {
    let (mut constants, mut comment) = (Vec::new(), String::new());
    for line in header.lines() {
        if let Some(text) = line.strip_prefix("//") {
            comment += &text.replace('&', "&amp;").replace('<', "&lt;");
            continue;
        }
        let comment = std::mem::take(&mut comment);
        if let Some((name, value)) = line.strip_prefix("#define ").and_then(|rest| rest.split_once(' '))
            && let Ok(value) = value.parse()
        {
            constants.push(Constant { name, value, comment });
        }
    }
    constants
}

fn declarations(header: &str) -> String {
    let types = PRIMITIVES.iter().map(|&(c, csharp)| (c.into(), csharp.into())).collect();
    let mut translator = Translator { header, types, ..Translator::default() };
    for paragraph in header.split("\n\n") {
        let code: Vec<_> = paragraph.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
        if let Some(statement) = code.join(" ").strip_suffix(';') {
            translator.add(statement.trim_start_matches("PF_API "));
        }
    }
    let mut text = format!(
        "{PREAMBLE}#pragma warning disable CS0649 // The library fills these fields.\n\
         using System;\nusing System.Runtime.InteropServices;\n\nnamespace Prefabric.Interop;\n{}\n\
         internal static unsafe partial class Native\n{{\n",
        translator.declarations
    );
    for Constant { name, value, .. } in constants(header) {
        text += &format!("    public const uint {name} = {value};\n");
    }
    text + &translator.functions + "}\n"
}

fn enums(header: &str) -> String {
    let (constants, mut text) = (constants(header), format!("{PREAMBLE}\nnamespace Prefabric;\n"));
    for (prefix, name, summary) in ENUMS {
        let flags = if name.ends_with("Flags") { "[System.Flags]\n" } else { "" };
        text += &format!("\n/// <summary>{summary}</summary>\n{flags}public enum {name} : uint\n{{\n");
        let members: Vec<_> = constants.iter().filter(|constant| constant.name.starts_with(prefix)).collect();
        if members.iter().all(|member| member.value != 0) {
            text += "    /// <summary>None of these.</summary>\n    None = 0,\n";
        }
        for Constant { name, value, comment } in members {
            let words = name[prefix.len()..].split('_');
            let member: String = words.map(|word| format!("{}{}", &word[..1], word[1..].to_lowercase())).collect();
            text += &format!("    /// <summary><c>{name}</c>.{comment}</summary>\n    {member} = {value},\n");
        }
        text += "}\n";
    }
    text
}

/// Each generated file, with its text.
pub fn generate(header: &str) -> [(PathBuf, String); 2] {
    let folder = crate::root().join("bindings/csharp/Prefabric");
    [(folder.join("Interop/Native.g.cs"), declarations(header)), (folder.join("Enums.g.cs"), enums(header))]
}
