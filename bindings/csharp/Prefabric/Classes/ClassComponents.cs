using System.Diagnostics.CodeAnalysis;

namespace Prefabric;

/// <summary>
/// The typed calls for classes, and for structs that hold references. They are extensions because C# cannot overload
/// on a constraint: the compiler comes here when <c>T</c> is not unmanaged.
/// </summary>
public static unsafe class ClassComponents
{
    /// <summary>Registers a class, and the types of its members at any depth.</summary>
    public static void Define<[DynamicallyAccessedMembers(Reflected.Members)] T>(this TypeRegistry types) =>
        Required(types).Define(typeof(T));

    /// <summary>Registers a class, and may change registered types. Every value is re-instanced.</summary>
    public static IReadOnlyList<ReportEntry> Redefine<[DynamicallyAccessedMembers(Reflected.Members)] T>(
        this TypeRegistry types) => Required(types).Redefine(typeof(T));

    /// <summary>Step 3, for a class and the types of its members.</summary>
    public static void Define<[DynamicallyAccessedMembers(Reflected.Members)] T>(this Reinstancer change) =>
        Required(change).Define(TypeDefinition.Of(typeof(T)));

    /// <summary>A new object with the registered defaults.</summary>
    public static T Defaults<T>(this TypeRegistry types)
    {
        Shape shape = Shape.Of(typeof(T));
        shape.Check.Against(types);
        var bytes = new byte[shape.Codec.Size];
        using var lease = types.Raw.Hold();
        fixed (byte* start = bytes) Check(pf_types_defaults(types.Raw, shape.Name, start, (nuint)bytes.Length));
        using var transfer = new Transfer(types, shape.Type);
        return (T)shape.Codec.Read(transfer, bytes, 0)!;
    }

    /// <summary>Adds a component with its type's defaults.</summary>
    public static SceneComponent Add<T>(this SceneObject holder) => holder.Add(NameIn(holder, typeof(T)), null, 0);

    /// <summary>Adds a component of the value's own type, and records what differs from the defaults.</summary>
    public static SceneComponent Add<T>(this SceneObject holder, T value)
    {
        Shape shape = Shape.Of(TypeOf(value));
        shape.Check.Against(holder.Collection.Types);
        using var transfer = new Transfer(holder.Collection.Types, shape.Type);
        byte[] bytes = shape.Write(transfer, value);
        fixed (byte* start = bytes) return holder.Add(shape.Name, start, (nuint)bytes.Length);
    }

    /// <summary>Its first component of a type, or null.</summary>
    public static SceneComponent? GetComponent<T>(this SceneObject holder) => holder.First(NameIn(holder, typeof(T)));

    /// <summary>Its components of one type: the inherited first, then as added.</summary>
    public static SceneComponent[] GetComponents<T>(this SceneObject holder) => holder.All(NameIn(holder, typeof(T)));

    /// <summary>A copy of its first component of a type. It throws if there is none.</summary>
    public static T Get<T>(this SceneObject holder) => Expect(holder, typeof(T)).Get<T>();

    /// <summary>Writes its first component of the value's type, and records what changed.</summary>
    public static void Set<T>(this SceneObject holder, T value) => Expect(holder, TypeOf(value)).Set(value);

    /// <summary>A new object with the component's values. Changing it changes nothing until you set it.</summary>
    public static T Get<T>(this SceneComponent component) => (T)component.Get(typeof(T));

    /// <summary>As <see cref="Get{T}(SceneComponent)"/>, for a class or struct known only at run time.</summary>
    public static object Get(this SceneComponent component, Type type)
    {
        using var whole = new WholeComponent(component, type);
        return whole.Read();
    }

    /// <summary>Writes it whole as one edit, and records the fields and list elements that changed.</summary>
    public static void Set<T>(this SceneComponent component, T value)
    {
        using var whole = new WholeComponent(component, TypeOf(value));
        whole.Write(value!, isRuntime: false);
    }

    /// <summary>Writes it as a runtime write: it records nothing, and in a prefab it reaches no instance.</summary>
    public static void SetRuntime<T>(this SceneComponent component, T value)
    {
        using var whole = new WholeComponent(component, TypeOf(value));
        whole.Write(value!, isRuntime: true);
    }

    private static Type TypeOf(object? value) => value?.GetType() ?? throw new ArgumentNullException(nameof(value));

    private static byte[] NameIn(SceneObject holder, Type type)
    {
        Shape shape = Shape.Of(type);
        shape.Check.RequireName(holder.Collection.Raw.Project!.Registry);
        return shape.Name;
    }

    private static SceneComponent Expect(SceneObject holder, Type type) =>
        holder.First(NameIn(holder, type)) ?? throw holder.Lacks(Shape.Of(type).Codec.Kind);
}
