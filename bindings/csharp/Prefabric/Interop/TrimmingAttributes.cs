// netstandard2.0 lacks these, and the trimmer knows them by name.
#if !NET
namespace System.Diagnostics.CodeAnalysis;

internal enum DynamicallyAccessedMemberTypes { All = -1 }

[AttributeUsage(AttributeTargets.GenericParameter | AttributeTargets.Parameter)]
internal sealed class DynamicallyAccessedMembersAttribute(DynamicallyAccessedMemberTypes memberTypes) : Attribute
{
    public DynamicallyAccessedMemberTypes MemberTypes { get; } = memberTypes;
}
#endif
