using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Prefabric;

/// <summary>Every use of reflection that trimming can affect.</summary>
#if NET
[UnconditionalSuppressMessage("Trimming", "IL2067", Justification = KeptByCaller)]
[UnconditionalSuppressMessage("Trimming", "IL2070", Justification = KeptByCaller)]
#endif
internal static class Reflected
{
#if NET
    private const string KeptByCaller = "Define and Keep preserve these members, and their absence is an error.";

    /// <summary>What the trimmer must keep of a registered type.</summary>
    public const DynamicallyAccessedMemberTypes Members =
        DynamicallyAccessedMemberTypes.AllFields | DynamicallyAccessedMemberTypes.AllProperties |
        DynamicallyAccessedMemberTypes.PublicConstructors | DynamicallyAccessedMemberTypes.NonPublicConstructors;
#else
    public const DynamicallyAccessedMemberTypes Members = DynamicallyAccessedMemberTypes.All;
#endif

    private const BindingFlags Declared =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    private static readonly ConditionalWeakTable<Type, object> KeptTypes = new();

    /// <summary>Notes that the type came through a parameter which makes the trimmer keep its members.</summary>
#if NET
    [DynamicDependency(DynamicallyAccessedMemberTypes.PublicFields, typeof(LocalTransform))]
    [DynamicDependency(DynamicallyAccessedMemberTypes.PublicFields, typeof(System.Numerics.Matrix4x4))]
#endif
    public static Type Keep([DynamicallyAccessedMembers(Members)] Type type)
    {
        KeptTypes.GetOrCreateValue(type);
        return type;
    }

    /// <summary>A class that has lost members would look like a smaller one, so only a kept one is trusted.</summary>
    public static void RequireKept(Type type)
    {
#if NET
        if (!RuntimeFeature.IsDynamicCodeSupported && !KeptTypes.TryGetValue(type, out _))
            throw new ArgumentException(
                $"Native AOT may have trimmed {type}; call TypeDefinition.Keep<{type.Name}>() first.");
#endif
    }

    /// <summary>The instance fields that the type itself declares, in that order.</summary>
    public static FieldInfo[] FieldsOf(Type type)
    {
        FieldInfo[] fields = type.GetFields(Declared);
#if !NET
        // Before .NET 7, fields that were looked up earlier come first. Marshalled offsets rise as they are declared.
        if (type.IsLayoutSequential && !type.IsGenericType && fields.Length > 1)
        {
            try { return [.. fields.OrderBy(field => (long)Marshal.OffsetOf(type, field.Name))]; }
            catch (Exception refusal) when (refusal is ArgumentException or NotSupportedException) { }
        }
#endif
        return fields;
    }

    public static int ExplicitOffsetOf(FieldInfo field) =>
#if NET
        field.GetCustomAttribute<FieldOffsetAttribute>()!.Value;
#else
        (int)Marshal.OffsetOf(field.DeclaringType, field.Name);
#endif

    public static FieldInfo[] ConstantsOf(Type type) => type.GetFields(BindingFlags.Static | BindingFlags.Public);

    public static PropertyInfo[] PropertiesOf(Type type) => type.GetProperties(Declared);

    public static ConstructorInfo[] ConstructorsOf(Type type) => type.GetConstructors(Declared);

    /// <summary>A boxed struct of zeros. No constructor runs.</summary>
    public static object Zeroed(Type type) =>
#if NET
        RuntimeHelpers.GetUninitializedObject(type);
#else
        System.Runtime.Serialization.FormatterServices.GetUninitializedObject(type);
#endif

#if NET
    [DynamicDependency(DynamicallyAccessedMemberTypes.PublicParameterlessConstructor, typeof(List<>))]
#endif
    public static System.Collections.IList NewList(Type type) =>
        (System.Collections.IList)Activator.CreateInstance(type)!;

    public static Array NewArray(Type type, int length) =>
#if NET
        Array.CreateInstanceFromArrayType(type, length);
#else
        Array.CreateInstance(type.GetElementType(), length);
#endif
}
