//! Prefab keys, as `Type:Name` text, and the rules that bring old ones up to date.

use std::ffi::{c_char, c_void};

use parking_lot::Mutex;

use super::args::{In, Out, Text, owned, required};
use super::status::{call, free, pf_status};
use crate::base::Result;
use crate::identity::{KeyRules, PrefabKey};

impl Text {
    pub(super) fn prefab_key(&self, name: &str) -> Result<PrefabKey> {
        self.get(name)?.parse()
    }
}

/// Writes the prefab key "Type:Name". Neither part may be empty, and the type holds no colon. Every call that takes a
/// key refuses other text with PF_ERROR_INVALID_ARGUMENT.
#[unsafe(no_mangle)]
pub extern "C" fn pf_key_make(
    type_name: Text,
    name: Text,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| text.text(capacity, length, PrefabKey::new(type_name.get("type_name")?, name.get("name")?)?.as_str()))
}

/// Writes the part of a key before its first colon.
#[unsafe(no_mangle)]
pub extern "C" fn pf_key_type(key: Text, mut text: Out<c_char>, capacity: usize, length: Out<usize>) -> pf_status {
    call(|| text.text(capacity, length, key.prefab_key("key")?.parts().0))
}

/// Writes the part of a key after its first colon.
#[unsafe(no_mangle)]
pub extern "C" fn pf_key_name(key: Text, mut text: Out<c_char>, capacity: usize, length: Out<usize>) -> pf_status {
    call(|| text.text(capacity, length, key.prefab_key("key")?.parts().1))
}

/// Whether both parts are the same, byte for byte.
#[unsafe(no_mangle)]
pub extern "C" fn pf_key_equal(a: Text, b: Text, mut equal: Out<u32>) -> pf_status {
    call(|| {
        let same = a.prefab_key("a")? == b.prefab_key("b")?;
        equal.required("equal")?.write(same.into());
        Ok(())
    })
}

/// The 64-bit FNV-1a hash of the name alone. It is the same in every run, and survives a change of type.
#[unsafe(no_mangle)]
pub extern "C" fn pf_key_hash(key: Text, mut hash: Out<u64>) -> pf_status {
    call(|| {
        hash.required("hash")?.write(key.prefab_key("key")?.stable_hash());
        Ok(())
    })
}

/// Writes a key for a save of your own: the type, then the name, each as a little-endian 32-bit length and UTF-8.
/// The bytes follow the rule for arrays.
#[unsafe(no_mangle)]
pub extern "C" fn pf_key_to_bytes(
    key: Text,
    mut bytes: Out<c_void>,
    capacity: usize,
    mut size: Out<usize>,
) -> pf_status {
    call(|| {
        let all = key.prefab_key("key")?.to_bytes();
        bytes.bytes(&all[..all.len().min(capacity)], "bytes")?;
        size.offer(|| all.len());
        Ok(())
    })
}

/// How the keys in your older saves become today's.
pub struct pf_key_rules {
    pub(super) rules: Mutex<KeyRules>,
}

/// Creates rules, which you own, for a game that is now at `version`. Saves below `split_version`, which cannot be
/// later, hold each key as one "Type:Name" string; pass zero if yours never did.
#[unsafe(no_mangle)]
pub extern "C" fn pf_key_rules_create(
    version: u32,
    split_version: u32,
    mut rules: Out<*mut pf_key_rules>,
) -> pf_status {
    call(|| {
        let created = pf_key_rules { rules: Mutex::new(KeyRules::new(version, split_version)?) };
        rules.required("rules")?.write(owned(created));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_key_rules_free(rules: Option<Box<pf_key_rules>>) {
    free(rules);
}

/// Adds the rule that type `from`, in saves below a version, is now `to`. That version cannot be after the current
/// one. Rules apply in version order, whatever order you add them in. Fails with PF_ERROR_CONFLICT if another
/// rule of that version gives `from` another name.
#[unsafe(no_mangle)]
pub extern "C" fn pf_key_rules_rename_type(
    rules: Option<&pf_key_rules>,
    below: u32,
    from: Text,
    to: Text,
) -> pf_status {
    call(|| required(rules, "rules")?.rules.lock().rename_type(below, from.get("from")?, to.get("to")?))
}

/// As pf_key_rules_rename_type, for one whole key. Within a version, it wins over a rule for the key's type.
#[unsafe(no_mangle)]
pub extern "C" fn pf_key_rules_rename_key(rules: Option<&pf_key_rules>, below: u32, from: Text, to: Text) -> pf_status {
    call(|| required(rules, "rules")?.rules.lock().rename_key(below, from.prefab_key("from")?, to.prefab_key("to")?))
}

/// Writes today's key for one that version `saved` knew. Fails with PF_ERROR_TOO_NEW if that is after the current one.
#[unsafe(no_mangle)]
pub extern "C" fn pf_key_rules_migrate(
    rules: Option<&pf_key_rules>,
    saved: u32,
    key: Text,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| {
        let rules = required(rules, "rules")?.rules.lock();
        rules.check_version(saved)?;
        text.text(capacity, length, rules.migrate(&key.prefab_key("key")?, saved).as_str())
    })
}

/// As pf_key_rules_migrate, for the key at the start of `bytes`. `used`, which may be NULL, gets the number of bytes
/// that it took. Fails with PF_ERROR_DAMAGED if they are cut short or are not a key.
#[unsafe(no_mangle)]
pub extern "C" fn pf_key_rules_read(
    rules: Option<&pf_key_rules>,
    saved: u32,
    bytes: In<c_void>,
    size: usize,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
    mut used: Out<usize>,
) -> pf_status {
    call(|| {
        let (key, taken) = required(rules, "rules")?.rules.lock().read(bytes.bytes(size, "bytes")?, saved)?;
        text.text(capacity, length, key.as_str())?;
        used.offer(|| taken);
        Ok(())
    })
}
