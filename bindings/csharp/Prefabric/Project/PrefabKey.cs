namespace Prefabric;

/// <summary>A prefab's key, <c>Type:Name</c>. Text converts to one.</summary>
public readonly unsafe struct PrefabKey : IEquatable<PrefabKey>
{
    private readonly string? text;

    /// <summary>Neither part may be empty, and the type holds no colon.</summary>
    public PrefabKey(string type, string name) =>
        text = ReadText((room, capacity, length) => pf_key_make(Utf8(type), Utf8(name), room, capacity, length));

    private PrefabKey(string checkedText) => text = checkedText;

    internal byte[]? Raw => Utf8(ToString());

    /// <summary>The part before the first colon.</summary>
    public string Type
    {
        get
        {
            byte[]? key = Raw;
            return ReadText((room, capacity, length) => pf_key_type(key, room, capacity, length));
        }
    }

    /// <summary>The part after the first colon.</summary>
    public string Name
    {
        get
        {
            byte[]? key = Raw;
            return ReadText((room, capacity, length) => pf_key_name(key, room, capacity, length));
        }
    }

    /// <summary>The 64-bit FNV-1a hash of the name alone. It is the same in every run.</summary>
    public ulong NameHash
    {
        get
        {
            ulong hash;
            Check(pf_key_hash(Raw, &hash));
            return hash;
        }
    }

    /// <summary>Reads <c>Type:Name</c>, and refuses other text.</summary>
    public static PrefabKey Parse(string text)
    {
        Check(pf_key_type(Utf8(text), null, 0, null));
        return new PrefabKey(text);
    }

    /// <summary>As <see cref="Parse"/>.</summary>
    public static implicit operator PrefabKey(string text) => Parse(text);

    /// <summary>The key for a save of your own, which <see cref="KeyRules.Read"/> reads.</summary>
    public byte[] ToBytes()
    {
        byte[]? key = Raw;
        return ReadList<byte>((bytes, capacity, size) => pf_key_to_bytes(key, bytes, capacity, size));
    }

    /// <summary>Whether both parts are the same.</summary>
    public static bool operator ==(PrefabKey left, PrefabKey right) => left.Equals(right);
    /// <summary>Whether a part differs.</summary>
    public static bool operator !=(PrefabKey left, PrefabKey right) => !left.Equals(right);
    /// <inheritdoc/>
    public bool Equals(PrefabKey other) => text == other.text;
    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is PrefabKey other && Equals(other);
    /// <inheritdoc/>
    public override int GetHashCode() => ToString().GetHashCode();
    /// <inheritdoc/>
    public override string ToString() => text ?? "";
}

/// <summary>How the keys in your older saves become today's.</summary>
public sealed unsafe class KeyRules : IDisposable
{
    /// <summary>Creates rules for a game that is now at <paramref name="version"/>.</summary>
    /// <param name="version">The game's version.</param>
    /// <param name="splitVersion">Saves below it hold each key as one string; zero if yours never did.</param>
    public KeyRules(uint version, uint splitVersion = 0)
    {
        Check(pf_key_rules_create(version, splitVersion, out pf_key_rules rules));
        Raw = rules;
    }

    internal pf_key_rules Raw { get; }

    /// <summary>Adds the rule that a type, in saves below a version, now has another name.</summary>
    public void RenameType(uint below, string from, string to) =>
        Check(pf_key_rules_rename_type(Raw, below, Utf8(from), Utf8(to)));

    /// <summary>
    /// As <see cref="RenameType"/>, for one whole key. Within a version, it wins over a rule for its type.
    /// </summary>
    public void RenameKey(uint below, PrefabKey from, PrefabKey to) =>
        Check(pf_key_rules_rename_key(Raw, below, from.Raw, to.Raw));

    /// <summary>Today's key for one that version <paramref name="saved"/> knew.</summary>
    public PrefabKey Migrate(uint saved, PrefabKey key) =>
        ReadText((text, capacity, length) => pf_key_rules_migrate(Raw, saved, key.Raw, text, capacity, length));

    /// <summary>As <see cref="Migrate"/>, for the key at <paramref name="offset"/>, which moves past it.</summary>
    public PrefabKey Read(uint saved, byte[] bytes, ref int offset)
    {
        int first = offset;
        if (first < 0 || first > Required(bytes).Length) throw new ArgumentOutOfRangeException(nameof(offset));
        nuint taken = 0;
        string key = ReadText((text, capacity, length) =>
        {
            nuint used = 0;
            uint status;
            fixed (byte* start = bytes)
                status = pf_key_rules_read(
                    Raw, saved, start + first, (nuint)(bytes.Length - first), text, capacity, length, &used);
            taken = used;
            return status;
        });
        offset = first + Length(taken);
        return key;
    }

    /// <summary>Frees the rules. A cache has its own copy.</summary>
    public void Dispose() => Raw.Dispose();
}
