using System.Diagnostics.CodeAnalysis;

namespace Prefabric;

/// <summary>A registry of your classes, structs and enums.</summary>
public sealed unsafe partial class TypeRegistry : IDisposable
{
    /// <summary>Creates a registry that holds only the library's own types, whose names start with "pf.".</summary>
    public TypeRegistry()
    {
        Check(pf_types_create(out pf_types types));
        Raw = types;
    }

    internal TypeRegistry(pf_types types, RegistryState state) => (Raw, State) = (types, state);

    internal pf_types Raw { get; }

    internal RegistryState State { get; } = new();

    /// <summary>Registers a C# struct or enum, and those that it holds by value.</summary>
    public void Define<[DynamicallyAccessedMembers(Reflected.Members)] T>() where T : unmanaged =>
        Define(TypeDefinition.Of<T>());

    /// <summary>Registers a class, struct or enum, and the types of its members at any depth.</summary>
    public void Define([DynamicallyAccessedMembers(Reflected.Members)] Type type) => Define(TypeDefinition.Of(type));

    /// <summary>Registers new types, all or none. Repeating a registered definition does nothing.</summary>
    public void Define(params TypeDefinition[] definitions)
    {
        using var arena = new Arena();
        pf_type_def* raw = TypeDefinition.ToNative(definitions, arena);
        // Two threads must not both find a name free.
        lock (State)
        {
            foreach (TypeDefinition type in definitions) State.RequireOwner(type.Name, type.Source, ErrorCode.Conflict);
            Check(pf_types_define(Raw, raw, (nuint)definitions.Length));
            State.Adopt(definitions);
        }
    }

    /// <summary>As <see cref="Define{T}"/>, but it may change registered types. Every value is re-instanced.</summary>
    public IReadOnlyList<ReportEntry> Redefine<[DynamicallyAccessedMembers(Reflected.Members)] T>()
        where T : unmanaged => Redefine(TypeDefinition.Of<T>());

    /// <summary>As <see cref="Redefine{T}"/>, for a class, struct or enum.</summary>
    public IReadOnlyList<ReportEntry> Redefine([DynamicallyAccessedMembers(Reflected.Members)] Type type) =>
        Redefine(TypeDefinition.Of(type));

    /// <summary>
    /// Registers, changes or renames types. Every value that uses them is re-instanced, and the report says how.
    /// </summary>
    public IReadOnlyList<ReportEntry> Redefine(params TypeDefinition[] definitions)
    {
        using var arena = new Arena();
        pf_type_def* raw = TypeDefinition.ToNative(definitions, arena);
        uint status = State.Changed(pf_types_redefine(Raw, raw, (nuint)definitions.Length, out var report));
        if (status == PF_OK) State.Adopt(definitions);
        return TakeReport(status, report);
    }

    /// <summary>
    /// Copies of all the definitions, with the library's own. A type keeps its index when it is renamed.
    /// </summary>
    public IReadOnlyList<TypeDefinition> List()
    {
        using var lease = Raw.Hold();
        return Tabulate(pf_types_count(Raw), index =>
        {
            var info = new pf_type_info { struct_size = (uint)sizeof(pf_type_info) };
            Check(pf_types_at(Raw, index, &info));
            return TypeDefinition.From(Raw, info);
        });
    }

    /// <summary>A copy of the definition with this name, or null.</summary>
    public TypeDefinition? Find(string name)
    {
        using var lease = Raw.Hold();
        var info = new pf_type_info { struct_size = (uint)sizeof(pf_type_info) };
        uint status = pf_types_find(Raw, Utf8(name), &info);
        if (status == PF_ERROR_NOT_FOUND) return null;
        Check(status);
        return TypeDefinition.From(Raw, info);
    }

    /// <summary>A struct with the type's defaults. The values in it live until this registry is disposed.</summary>
    public T Defaults<T>() where T : unmanaged
    {
        LayoutCheck<T>.Against(this);
        T value;
        Check(pf_types_defaults(Raw, Kind<T>.Name, &value, Kind<T>.Size));
        return value;
    }

    /// <summary>The size and alignment of any kind.</summary>
    public (int Size, int Align) Measure(string kind)
    {
        nuint size, align;
        Check(pf_types_measure(Raw, Utf8(kind), &size, &align));
        return (Length(size), Length(align));
    }

    /// <summary>Writes your types, with their versions and renames, to a types file, atomically.</summary>
    public void Save(string path) => Check(pf_types_save(Raw, Utf8(path)));

    private readonly Dictionary<string, IntPtr> converters = [];

    /// <summary>
    /// Supplies the converter that conversions name as their callback, or with null withdraws it. It takes and gives
    /// JSON, and must not call the library. If it gives null or throws, the old value is kept as an orphan.
    /// </summary>
    public void SetConverter(string name, Func<string, string?>? converter)
    {
        lock (converters)
        {
            IntPtr number = converter == null ? IntPtr.Zero : ConverterBridge.Add(converter);
            IntPtr function = converter == null ? IntPtr.Zero : ConverterBridge.Function;
            Check(pf_types_set_converter(Raw, Utf8(name), function, (void*)number));
            if (converters.TryGetValue(name, out IntPtr replaced)) ConverterBridge.Remove(replaced);
            converters[name] = number;
        }
    }

    /// <summary>The bytes of the types file.</summary>
    public byte[] SaveBytes()
    {
        Check(pf_types_save_memory(Raw, out pf_buffer buffer));
        return TakeBytes(buffer);
    }

    /// <summary>
    /// Adds the types of a types file, all or none. A registered type of an earlier version is redefined.
    /// </summary>
    public IReadOnlyList<ReportEntry> Load(string path, Limits? limits = null)
    {
        pf_limits caps = Limits.ToNative(limits);
        return TakeReport(State.Changed(pf_types_load(Raw, Utf8(path), &caps, out var report)), report);
    }

    /// <summary>As <see cref="Load"/>, from the bytes of the file.</summary>
    public IReadOnlyList<ReportEntry> LoadBytes(byte[] bytes, Limits? limits = null)
    {
        pf_limits caps = Limits.ToNative(limits);
        fixed (byte* start = Required(bytes))
        {
            uint status = pf_types_load_memory(Raw, start, (nuint)bytes.Length, &caps, out var report);
            return TakeReport(State.Changed(status), report);
        }
    }

    /// <summary>As <see cref="Load"/>, from a stream.</summary>
    public Task<IReadOnlyList<ReportEntry>> LoadAsync(
        Stream stream, Limits? limits = null, CancellationToken cancellationToken = default) =>
        Streams.Load(stream, limits?.FileBytes ?? 0, bytes => LoadBytes(bytes, limits), cancellationToken);

    /// <summary>Writes the types file to a stream.</summary>
    public Task SaveAsync(Stream stream, CancellationToken cancellationToken = default) =>
        Streams.Save(stream, _ => SaveBytes(), cancellationToken);

    /// <summary>Gives up this reference. Caches that use the registry keep it alive.</summary>
    public void Dispose() => Raw.Dispose();
}
