using System.Diagnostics.CodeAnalysis;

namespace Prefabric;

/// <summary>
/// One change of any number of types, for a host that reloads code or keeps structs of its own: add the types, collect,
/// define, run. Nothing changes before the run, so disposing it earlier abandons the change.
/// </summary>
public sealed unsafe class Reinstancer : IDisposable
{
    // It is also the lock: the library allows only one thread at a time on a re-instancer.
    private readonly pf_reinstancer raw;
    private readonly RegistryState registry;
    private readonly List<TypeDefinition> defined = [];

    /// <summary>Starts a change of types.</summary>
    public Reinstancer(TypeRegistry types)
    {
        Check(pf_reinstancer_create(Required(types).Raw, out raw));
        registry = types.State;
    }

    /// <summary>How far it has come.</summary>
    public ReinstancerStage Stage
    {
        get { lock (raw) return (ReinstancerStage)pf_reinstancer_stage(raw); }
    }

    /// <summary>Step 1: names a struct or enum that may change.</summary>
    public void AddType(string name)
    {
        lock (raw) Check(pf_reinstancer_add_type(raw, Utf8(name)));
    }

    /// <summary>Step 2: fixes the old definitions. Returns the number of components that use them.</summary>
    public int Collect()
    {
        nuint count;
        lock (raw) Check(pf_reinstancer_collect(raw, &count));
        return Length(count);
    }

    /// <summary>Copies structs of your own, after collecting and before defining.</summary>
    /// <param name="values">The structs, in their old layout.</param>
    /// <param name="archetype">The struct that they were made from, or null for the type's old defaults.</param>
    /// <param name="alwaysModified">For each struct, whether all its fields count as set.</param>
    /// <returns>Their number, for <see cref="GetValues{T}"/>.</returns>
    public int AddValues<T>(T[] values, T? archetype = null, bool[]? alwaysModified = null) where T : unmanaged
    {
        if (alwaysModified != null && alwaysModified.Length != Required(values).Length)
            throw new ArgumentException("There must be one for each value.", nameof(alwaysModified));
        var (before, after) = CopyDefinitions();
        using (before) using (after) LayoutCheck<T>.Against(before);
        T origin = archetype.GetValueOrDefault();
        nuint index;
        fixed (T* start = Required(values))
        fixed (bool* marks = alwaysModified)
        fixed (byte* name = Kind<T>.Name)
        {
            var given = new pf_host_values
            {
                struct_size = (uint)sizeof(pf_host_values),
                size = (uint)sizeof(T),
                type_name = name,
                values = start,
                count = (nuint)values.Length,
                archetype = archetype.HasValue ? &origin : null,
                always_modified = (byte*)marks,
            };
            lock (raw) Check(pf_reinstancer_add_values(raw, &given, &index));
        }
        return Length(index);
    }

    /// <summary>Step 3, for a C# struct or enum and those that it holds by value.</summary>
    public void Define<[DynamicallyAccessedMembers(Reflected.Members)] T>() where T : unmanaged =>
        Define(TypeDefinition.Of<T>());

    /// <summary>Step 3: sets new definitions, of added types and of types that are not registered yet.</summary>
    public void Define(params TypeDefinition[] definitions)
    {
        using var arena = new Arena();
        pf_type_def* given = TypeDefinition.ToNative(definitions, arena);
        lock (raw)
        {
            Check(pf_reinstancer_define(raw, given, (nuint)definitions.Length));
            defined.AddRange(definitions);
        }
    }

    /// <summary>
    /// Step 4: changes the registry and re-instances every value, all or none. A dry run only reports.
    /// </summary>
    public IReadOnlyList<ReportEntry> Run(bool dryRun = false)
    {
        lock (raw)
        {
            uint flags = Flag(dryRun, PF_REINSTANCER_DRY_RUN);
            uint status = registry.Changed(pf_reinstancer_run(raw, flags, out var report));
            if (status == PF_OK && !dryRun) registry.Adopt(defined);
            return TakeReport(status, report);
        }
    }

    /// <summary>
    /// After the run, added structs in their new layout. The values in them live until this is disposed.
    /// </summary>
    public T[] GetValues<T>(int index) where T : unmanaged
    {
        var (before, after) = CopyDefinitions();
        using (before) using (after)
        {
            if (RegisteredLayout.NumberOf(after, Kind<T>.Name) == 0)
                throw new PrefabricException(
                    ErrorCode.WrongType, $"no type is called {Kinds.Of(typeof(T))} after the change");
            LayoutCheck<T>.Against(after);
        }
        lock (raw)
            return ReadList<T>((items, capacity, count) =>
                pf_reinstancer_values(raw, Index(index), items, Kind<T>.Size, capacity, count));
    }

    /// <summary>Whether the type with this old or new name is being re-instanced.</summary>
    public bool IsChanging(string name)
    {
        uint changing;
        lock (raw) Check(pf_reinstancer_is_changing(raw, Utf8(name), &changing));
        return changing != 0;
    }

    /// <summary>Copies of the registry before the change, and with the definitions set so far. Dispose both.</summary>
    public (TypeRegistry Old, TypeRegistry New) CopyDefinitions()
    {
        lock (raw)
        {
            Check(pf_reinstancer_definitions(raw, out pf_types before, out pf_types after));
            return (new TypeRegistry(before, new RegistryState()), new TypeRegistry(after, new RegistryState()));
        }
    }

    /// <summary>Frees it.</summary>
    public void Dispose() => raw.Dispose();
}
