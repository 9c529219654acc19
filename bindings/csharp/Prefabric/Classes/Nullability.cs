using System.Reflection;

namespace Prefabric;

/// <summary>
/// The question marks in a member's declared type, outermost first. netstandard2.0 has no NullabilityInfoContext, so
/// this reads the compiler's attributes.
/// </summary>
internal sealed class Nullability
{
    private const byte Annotated = 2;

    // One for each part of the type, or one for all of them.
    private readonly byte[] flags;
    private int position;

    public Nullability(MemberInfo member)
    {
        byte[]? found = FlagsOf(member, "NullableAttribute");
        for (Type? scope = member.DeclaringType; found == null && scope != null; scope = scope.DeclaringType)
            found = FlagsOf(scope, "NullableContextAttribute");
        flags = found ?? [0];
    }

    /// <summary>Whether the next reference type has a question mark.</summary>
    public bool Next() => flags[Math.Min(position++, flags.Length - 1)] == Annotated;

    private static byte[]? FlagsOf(MemberInfo member, string attribute)
    {
        object? argument = member.GetCustomAttributesData()
            .FirstOrDefault(it => it.AttributeType.FullName == $"System.Runtime.CompilerServices.{attribute}")
            ?.ConstructorArguments[0].Value;
        return argument switch
        {
            byte flag => [flag],
            IEnumerable<CustomAttributeTypedArgument> each => [.. each.Select(flag => (byte)flag.Value!)],
            _ => null,
        };
    }
}
